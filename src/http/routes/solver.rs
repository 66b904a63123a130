//! The routes that rank moves.

use std::time::Duration;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::{Bot, BotInfo, Budget, BudgetFields, SearchControl};
use utoipa::ToSchema;

use crate::hosted::{Answer, Fields, HostedGame, QueryOf};
use crate::http::caller::Caller;
use crate::http::json::Json;
use crate::http::problem::{Code, Problem};
use crate::http::request::{Games, Input, OwnedGame};
use crate::live::BotChoice;

pub const MAX_BATCH: usize = 1000;
/// Enough of a batch at once that its slow queries share the time with the rest, and few enough
/// to leave places for other clients.
const BATCH_QUERIES_PER_WORKER: usize = 8;

pub type QueryForm<G> = (QueryOf<G>, BotChoice, BudgetFields);
pub type HintForm = (BotChoice, BudgetFields);

/// Runs a bot's `work` on the pool. Dropping the future, as a hang-up does, frees the worker.
pub async fn think<G: HostedGame, T: Send + 'static>(
    games: &Games<G>,
    position: G,
    (choice, budget): HintForm,
    caller: &Caller,
    work: impl FnOnce(&G, &G::Bot, Budget, &dyn SearchControl) -> T + Send + 'static,
) -> Result<T, Problem> {
    let bot = games.models.choose(&choice, &position).await?;
    let services = &games.services;
    let budget = services.limits.budget(budget)?;
    let deadline = caller.arrival + budget.time().map_or(services.limits.search_time, search_share);
    let work = move |control: &dyn SearchControl| work(&position, &bot, budget, control);
    Ok(caller.quota.search(&services.pool, deadline, work).await?.0)
}

/// `encode` runs on the pool too, since an answer can be large.
pub async fn search<G: HostedGame, T: Send + 'static>(
    games: &Games<G>,
    position: G,
    form: HintForm,
    caller: &Caller,
    encode: impl FnOnce(Answer<G>) -> T + Send + 'static,
) -> Result<T, Problem> {
    let arrival = caller.arrival;
    let find = move |position: &G, bot: &G::Bot, budget, control: &dyn SearchControl| {
        encode(Answer::find(position, bot, budget, arrival, control))
    };
    think(games, position, form, caller, find).await
}

/// The part of a time budget that goes to the search. The rest is for sending the answer.
fn search_share(time: Duration) -> Duration {
    time - (time / 5).min(Duration::from_millis(5))
}

pub async fn answer<G: HostedGame>(
    games: &Games<G>,
    fields: Fields,
    caller: &Caller,
) -> Result<Answer<G>, Problem> {
    let (position, form) = read_query::<G>(fields, caller).await?;
    search(games, position, form, caller, |answer| answer).await
}

pub async fn read_query<G: HostedGame>(
    fields: Fields,
    caller: &Caller,
) -> Result<(G, HintForm), Problem> {
    let read = move || {
        let (query, choice, budget) = fields.parse::<QueryForm<G>>()?;
        Ok((G::from_query(query)?, (choice, budget)))
    };
    caller.decode(read).await
}

pub async fn best_move<G: HostedGame>(
    State(games): State<Games<G>>,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    let (position, form) = read_query::<G>(fields, &caller).await?;
    search(&games, position, form, &caller, |answer| Json(answer).into_response()).await
}

pub async fn position<G: HostedGame>(
    Input { fields, caller }: Input,
) -> Result<Json<G::View>, Problem> {
    caller.decode(move || Ok(Json(G::from_query(fields.parse::<(_,)>()?.0)?.view()))).await
}

#[derive(Deserialize)]
struct Batch {
    queries: Vec<Value>,
}

#[derive(Serialize)]
#[serde(bound = "", untagged)]
enum Outcome<G: HostedGame> {
    Answered(Answer<G>),
    Refused(Problem),
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Results<G: HostedGame> {
    results: Vec<Outcome<G>>,
}

pub async fn best_moves<G: HostedGame>(
    State(games): State<Games<G>>,
    input: Input,
) -> Result<Json<Results<G>>, Problem> {
    let (Batch { queries },) = input.fields.parse()?;
    if queries.len() > MAX_BATCH {
        let detail = format!("queries: a batch has at most {MAX_BATCH}, not {}", queries.len());
        return Err(Problem::new(Code::TooLarge, detail));
    }
    let ask = async |query: Value| {
        input.caller.quota.take_search()?;
        answer(&games, query.try_into()?, &input.caller).await
    };
    let mut outcomes: Vec<_> = stream::iter(queries.into_iter().enumerate())
        .map(|(index, query)| async move {
            (index, ask(query).await.map_or_else(Outcome::Refused, Outcome::Answered))
        })
        .buffer_unordered(games.services.pool.workers() * BATCH_QUERIES_PER_WORKER)
        .collect()
        .await;
    outcomes.sort_by_key(|(index, _)| *index);
    Ok(Json(Results { results: outcomes.into_iter().map(|(_, outcome)| outcome).collect() }))
}

pub async fn hint<G: HostedGame>(
    State(games): State<Games<G>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> Result<Response, Problem> {
    let form = input.fields.parse()?;
    let answer =
        search(&games, games.sessions.position(id).await?.0, form, &input.caller, |answer| {
            Json(answer).into_response()
        })
        .await?;
    // Only now, since a refused request must change nothing.
    games.play.note_hint(id).await?;
    Ok(answer)
}

#[derive(Serialize, ToSchema)]
pub struct Bots {
    #[schema(value_type = Vec<BotInfo>)]
    bots: &'static [BotInfo],
}

pub async fn bots<G: HostedGame>(input: Input) -> Result<Json<Bots>, Problem> {
    input.fields.parse::<()>()?;
    Ok(Json(Bots { bots: G::Bot::CATALOGUE }))
}
