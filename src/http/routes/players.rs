//! The routes of players.

use axum::Router;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use utoipa::ToSchema;
use uuid::Uuid;

use super::lists::damaged_state;
use super::paging::Page;
use crate::http::caller::Caller;
use crate::http::json::Json;
use crate::http::middleware::access::Cost;
use crate::http::openapi::{Document, Operation, merged, object};
use crate::http::problem::{Code, Problem};
use crate::http::request::{Input, bearer_token};
use crate::live::{Name, Players, Services, present, timestamp};
use crate::store::{Best, PlayersGame, StoredPlayer};

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({ "name": "Ada" })))]
struct Naming {
    /// The name that the player's new games show. Null is none.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>, max_length = 64)]
    name: Option<Option<Name>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Live,
    Over,
}

#[derive(Deserialize, ToSchema)]
struct GamesFilter {
    #[schema(inline)]
    status: Option<Status>,
}

#[derive(Serialize, ToSchema)]
struct Player {
    id: Uuid,
    #[schema(required)]
    name: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    /// The player's highest ranked result in each table of the leaderboards.
    bests: Vec<PlayerBest>,
}

#[derive(Serialize, ToSchema)]
struct PlayerBest {
    game: String,
    preset: String,
    assisted: bool,
    /// That of the game.
    id: Uuid,
    score: i64,
    move_count: i64,
    #[schema(value_type = String, format = DateTime)]
    finished_at: Timestamp,
}

impl Player {
    fn new(StoredPlayer { id, created_ms, name }: StoredPlayer, bests: Vec<Best>) -> Self {
        let best = |Best { id, game, preset, is_assisted, score, move_count, finished_ms }| {
            let finished_at = timestamp(finished_ms);
            PlayerBest { game, preset, assisted: is_assisted, id, score, move_count, finished_at }
        };
        let bests = bests.into_iter().map(best).collect();
        Self { id, name, created_at: timestamp(created_ms), bests }
    }
}

/// The player that the path names, by their id or as `me`, from a request that carries their token.
struct Authenticated(StoredPlayer);

impl FromRequestParts<Arc<Services>> for Authenticated {
    type Rejection = Problem;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Problem> {
        let Some(token) = bearer_token(&parts.headers) else {
            let detail = "this needs the player's token, as `Authorization: Bearer TOKEN`";
            return Err(Problem::new(Code::MissingToken, detail));
        };
        let player = Players(services).authenticate(token).await?;
        match Path::<String>::from_request_parts(parts, services).await {
            Ok(Path(named)) if named == "me" || named.parse() == Ok(player.id) => Ok(Self(player)),
            _ => Err(Problem::new(Code::WrongToken, "this is another player's token")),
        }
    }
}

/// `own_games` has the schema of a listed game of each kind.
pub fn routes(document: &mut Document, own_games: &[Value]) -> Router<Arc<Services>> {
    let (naming, filter) = (document.form::<(Naming,)>(), document.form::<(GamesFilter, Page)>());
    let created =
        merged([document.inline::<Player>(), object(json!({ "token": { "type": "string" } }))]);
    let list = object(json!({
        "games": { "type": "array", "items": { "oneOf": own_games } },
        "next": { "type": ["string", "null"] },
    }));
    let [naming, created, list] =
        [("PlayerNaming", naming), ("PlayerCreated", created), ("PlayerGames", list)]
            .map(|(name, schema)| document.define(name, schema));
    let player = document.named::<Player>();
    Router::new()
        .merge(
            Operation::post("/v1/players", "createPlayer", "Make a player, with no password")
                .tag("players")
                .describe("A game that is created with the player's token belongs to them.")
                .body(&naming)
                .creates(
                    201,
                    "The new player, with their token. Keep it: it is not shown again.",
                    &created,
                )
                .route(document, create),
        )
        .merge(
            Operation::get("/v1/players/{player}", "getPlayer", "A player's name and bests")
                .tag("players")
                .needs_token()
                .answers(&player)
                .route(document, read),
        )
        .merge(
            Operation::patch("/v1/players/{player}", "renamePlayer", "Rename a player")
                .tag("players")
                .describe("The games that they have keep their names.")
                .needs_token()
                .body(&naming)
                .answers(&player)
                .route(document, rename),
        )
        .merge(
            Operation::get(
                "/v1/players/{player}/games",
                "listPlayerGames",
                "A player's games, newest first",
            )
            .tag("players")
            .costs(Cost::Download)
            .needs_token()
            .parameters(&filter)
            .answers(&list)
            .route(document, games),
        )
}

async fn create(State(services): State<Arc<Services>>, input: Input) -> Result<Response, Problem> {
    let (Naming { name },) = input.fields.parse()?;
    let player = Players(&services).create(name.flatten(), &input.caller.quota).await?;
    let (id, mut answer) = (player.id, json!(Player::new(player, Vec::new())));
    answer["token"] = services.tokens.issue_to_player(id).into();
    Ok((StatusCode::CREATED, [(LOCATION, format!("/v1/players/{id}"))], Json(answer))
        .into_response())
}

async fn read(Authenticated(player): Authenticated, input: Input) -> Result<Json<Player>, Problem> {
    input.fields.parse::<()>()?;
    let bests = bests(&player, &input.caller).await?;
    Ok(Json(Player::new(player, bests)))
}

async fn rename(
    Authenticated(mut player): Authenticated,
    input: Input,
) -> Result<Json<Player>, Problem> {
    let (Naming { name },) = input.fields.parse()?;
    // First, since a refused request must change nothing.
    let bests = bests(&player, &input.caller).await?;
    if let Some(name) = name {
        player.name = name.map(|name| name.0);
        input.caller.services.store.players.rename(player.id, player.name.as_deref()).await?;
    }
    Ok(Json(Player::new(player, bests)))
}

/// It reads all of the player's results, and so is charged by its time.
async fn bests(player: &StoredPlayer, caller: &Caller) -> Result<Vec<Best>, Problem> {
    Ok(caller.quota.bulk_read(caller.services.store.players.bests(player.id)).await??)
}

async fn games(Authenticated(player): Authenticated, input: Input) -> Result<Json<Value>, Problem> {
    let ((GamesFilter { status }, page), services) =
        (input.fields.parse::<(_, Page)>()?, &input.caller.services);
    let is_over = status.map(|status| status == Status::Over);
    let mut rows = services
        .store
        .players
        .games(player.id, is_over, page.before()?, page.rows_to_read())
        .await?;
    let next = page.cut(&mut rows, |row| row.number);
    let listed = |PlayersGame { id, game, state, .. }| {
        let mut state: Value = serde_json::from_str(&state).map_err(damaged_state)?;
        (state["game"], state["token"]) = (game.into(), services.tokens.issue(id).into());
        Ok(state)
    };
    let games = rows.into_iter().map(listed).collect::<Result<Vec<_>, Problem>>()?;
    Ok(Json(json!({ "games": games, "next": next })))
}
