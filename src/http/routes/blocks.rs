//! The routes that only blocks has.

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tilewright_blocks::{
    Assistance, Blocks, Bot, Cell, ClearTerms, OfferCount, PerfectClearQuery, PerfectClears,
    Placements, PlacementsQuery, Query, RuleSet, WrittenRules, cell_schema, presets,
};
use tilewright_core::{BudgetFields, Invalid, SearchControl};
use utoipa::ToSchema;

use super::frames::{Frames, frames};
use super::per_game::{HIDDEN, Routes};
use super::solver::{run_bot, run_search};
use crate::hosted::HostedGame;
use crate::http::json::Json;
use crate::http::middleware::access::Cost;
use crate::http::openapi::Document;
use crate::http::openapi::Operation;
use crate::http::problem::Problem;
use crate::http::request::{GameId, Games, Input, OwnedGame, bearer_token};
use crate::live::BotChoice;

const MOVES_IN_FUMEN: usize = 1_000;

#[derive(Deserialize, ToSchema)]
struct Offering {
    /// How many placements to offer (default 3).
    #[schema(inline)]
    count: Option<OfferCount>,
    #[schema(schema_with = cell_schema, required = false)]
    touch: Option<Cell>,
}

type AssistForm = (Query, Offering, BotChoice, BudgetFields);
type PerfectClearForm = (Query, ClearTerms, BudgetFields);

#[derive(Serialize, ToSchema)]
#[schema(as = BlocksGameAssistance)]
struct InGame {
    /// That of the state that the offers are for. Send it with the touch.
    seq: u64,
    #[serde(flatten)]
    assistance: Assistance,
}

#[derive(Deserialize, ToSchema)]
struct Excerpt {
    /// How many moves to leave out at the start (default 0).
    #[serde(default)]
    after: u64,
}

#[derive(Serialize, ToSchema)]
#[schema(as = BlocksFumen)]
struct Fumen {
    /// A page for each of up to 1,000 moves, and one for the field that they left.
    fumen: String,
    /// How many moves it has. If that is 1,000, ask for the rest with `after`.
    moves: usize,
}

#[derive(Serialize, ToSchema)]
#[schema(as = BlocksPresets)]
struct Presets {
    /// Each preset's rules, by its name.
    #[schema(value_type = std::collections::HashMap<String, RuleSet>)]
    presets: Map<String, Value>,
}

#[derive(Deserialize, ToSchema)]
struct RulesQuery {
    #[serde(default)]
    rules: WrittenRules,
}

#[derive(Serialize, ToSchema)]
#[schema(as = BlocksCheckedRules)]
struct CheckedRules {
    /// Merged over their preset.
    rules: RuleSet,
}

pub fn routes(document: &mut Document) -> Router<Games<Blocks>> {
    let (spot, offering) = (document.form::<(PlacementsQuery,)>(), document.form::<AssistForm>());
    let (spot, offering) = (
        document.define("BlocksPlacementsQuery", spot),
        document.define("BlocksAssistQuery", offering),
    );
    let (listed, assistance, rule_sets) = (
        document.named::<Placements>(),
        document.named::<Assistance>(),
        document.named::<Presets>(),
    );
    let in_game = document.named::<InGame>();
    let clearing = document.form::<PerfectClearForm>();
    let (clearing, clears) =
        (document.define("BlocksPerfectClearQuery", clearing), document.named::<PerfectClears>());
    let (excerpt, pages) = (document.form::<(Excerpt,)>(), document.named::<Fumen>());
    let written = document.form::<(RulesQuery,)>();
    let (written, checked) =
        (document.define("BlocksRulesQuery", written), document.named::<CheckedRules>());
    let (replay, played) = (Document::reference("BlocksReplay"), document.named::<Frames>());
    let mut routes = Routes::new(document);
    routes.add(
        placements,
        Operation::post(
            "/placements",
            "placements",
            "Every placement of a piece, with the keys that reach it",
        )
        .costs(Cost::Search)
        .body(&spot)
        .answers(&listed),
    );
    routes.add(
        perfect_clear,
        Operation::post(
            "/perfect-clear",
            "perfectClear",
            "Moves that empty the field, or the share of queues that can",
        )
        .describe(
            "Here the default budget is 10,000,000 nodes, and `depth` is the most pieces to place.",
        )
        .costs(Cost::Search)
        .body(&clearing)
        .answers(&clears),
    );
    routes.add(
        assist,
        Operation::post(
            "/assist",
            "assist",
            "The best placements that do not overlap, and the one that a touch means",
        )
        .costs(Cost::Search)
        .body(&offering)
        .answers(&assistance),
    );
    routes.add(
        assist_game,
        Operation::get("/games/{id}/assist", "assistGame", "The placements on offer in a game").costs(Cost::Search)
            .describe("They are made on the game's own `assist` terms. From then on the game counts as assisted.")
            .needs_token()
            .answers(&in_game),
    );
    routes.add(
        fumen,
        Operation::get("/games/{id}/fumen", "getFumen", "A game as a fumen of pages")
            .describe(HIDDEN)
            .takes_token()
            .costs(Cost::Search)
            .parameters(&excerpt)
            .answers(&pages),
    );
    routes.add(rules, Operation::get("/rules", "rules", "The presets' rules").answers(&rule_sets));
    routes.add(
        check_rules,
        Operation::post("/rules", "checkRules", "Check some rules, and give them in full")
            .describe("Rules that are refused have the key at fault named.")
            .costs(Cost::Search)
            .body(&written)
            .answers(&checked),
    );
    routes.add(
        frames,
        Operation::post("/frames", "frames", "Every position of a replay, with each move's points")
            .describe("The replay may have up to 2,000 moves. Nothing is stored.")
            .costs(Cost::Search)
            .body(&replay)
            .answers(&played),
    );
    routes.router
}

async fn placements(Input { fields, caller }: Input) -> Result<Response, Problem> {
    let read = move || Ok(Blocks::from_query(fields.parse::<(PlacementsQuery,)>()?.0.into())?);
    let (position, services) = (caller.decode(read).await?, &caller.services);
    let list =
        move |control: &dyn SearchControl| Json(position.placements(control)).into_response();
    Ok(caller.quota.search(&services.pool, caller.deadline, list).await?.0)
}

async fn perfect_clear(Input { fields, caller }: Input) -> Result<Response, Problem> {
    let read = move |_: &dyn SearchControl| {
        let (query, terms, budget) = fields.parse::<PerfectClearForm>()?;
        Ok::<_, Invalid>((PerfectClearQuery::new(query, terms)?, budget))
    };
    // A short pattern can stand for many queues.
    let (query, budget) = caller.quota.turn().await?.run(&caller.services.pool, read).await??;
    let arrival = caller.arrival;
    let find = move |budget, control: &dyn SearchControl| {
        Json(query.answer(budget, arrival, control)).into_response()
    };
    run_search(budget, &caller, find).await
}

async fn assist(
    State(games): State<Games<Blocks>>,
    Input { fields, caller }: Input,
) -> Result<Json<Assistance>, Problem> {
    games.services.allow_assist()?;
    let read = move || {
        let (query, offering, choice, budget) = fields.parse::<AssistForm>()?;
        Ok((Blocks::from_query(query)?, offering, (choice, budget)))
    };
    let ((position, Offering { count, touch }, form), arrival) =
        (caller.decode(read).await?, caller.arrival);
    touch.map(|cell| position.check_touch(cell)).transpose()?;
    let work = move |position: &Blocks, bot: &Bot, budget, control: &dyn SearchControl| {
        position.assistance((bot, budget), (count, touch), arrival, control)
    };
    run_bot(&games, position, form, &caller, work).await.map(Json)
}

async fn assist_game(
    State(games): State<Games<Blocks>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> Result<Json<InGame>, Problem> {
    input.fields.parse::<()>()?;
    let ((position, seq), arrival) = (
        games.sessions.position_for("assist", id, &input.caller.quota).await?,
        input.caller.arrival,
    );
    let assistance = games
        .assist
        .search(position, &input.caller.quota, move |own, models, control| {
            own.own_assistance(models, arrival, control)
        })
        .await?;
    games.assist.note_offers(id, &input.caller.quota).await?;
    Ok(Json(InGame { seq, assistance }))
}

async fn fumen(
    State(games): State<Games<Blocks>>,
    GameId(id): GameId,
    headers: HeaderMap,
    Input { fields, caller }: Input,
) -> Result<Json<Fumen>, Problem> {
    let ((Excerpt { after },), viewer) = (fields.parse()?, caller.viewer(bearer_token(&headers)));
    let (start, steps) = games.reader.excerpt(id, viewer, after, MOVES_IN_FUMEN).await?;
    let (moves, write) = (steps.len(), move |_: &dyn SearchControl| start.fumen_of(steps));
    let fumen = caller.quota.turn().await?.run(&caller.services.pool, write).await??;
    Ok(Json(Fumen { fumen, moves }))
}

async fn rules(input: Input) -> Result<Json<Presets>, Problem> {
    input.fields.parse::<()>()?;
    Ok(Json(Presets {
        presets: presets().map(|(name, rules)| (name.to_owned(), json!(rules))).collect(),
    }))
}

async fn check_rules(Input { fields, caller }: Input) -> Result<Json<CheckedRules>, Problem> {
    let check = move || {
        let (RulesQuery { rules },) = fields.parse()?;
        let rules = rules.resolve().map_err(|error| error.within("rules"))?;
        Ok(Json(CheckedRules { rules: rules.set.clone() }))
    };
    caller.decode(check).await
}
