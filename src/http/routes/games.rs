//! The routes of stored games.

use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;
use tilewright_core::{BudgetFields, Game};
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::HostedGame;
use crate::http::json::Json;
use crate::http::problem::Problem;
use crate::http::request::{GameId, Games, Input, OwnedGame, Upload, idempotency};
use crate::live::new_session;
use crate::live::{self, Action, Amendment, AssignmentFields, NewGame};

pub type CreateForm<G> = (<G as Game>::Setup, NewGame, AssignmentFields, BudgetFields);
pub type AmendForm = (Amendment, AssignmentFields, BudgetFields);

#[derive(Deserialize)]
pub struct MoveField<Move> {
    #[serde(rename = "move")]
    pub action: Move,
}

#[derive(Deserialize, ToSchema)]
pub struct Seen {
    /// The `seq` of the state that you acted on. With it, a retry is safe.
    pub seq: Option<u64>,
}

type StateAnswer = Result<Json<live::State>, Problem>;

pub async fn create<G: HostedGame>(
    State(games): State<Games<G>>,
    headers: HeaderMap,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    let read = move || {
        let route = format!("{}/games", G::NAME);
        let idempotency = idempotency(&headers, &route, fields.canonical().as_bytes())?;
        let (setup, new_game, assignment, budget) = fields.parse::<CreateForm<G>>()?;
        Ok((new_session::<G>(setup, new_game)?, (assignment, budget), idempotency))
    };
    let (session, bot, idempotency) = caller.decode(read).await?;
    created(&games, games.creator.create(session, bot, idempotency, &caller.quota).await?)
}

pub async fn import<G: HostedGame>(
    State(games): State<Games<G>>,
    headers: HeaderMap,
    Upload(replay, caller): Upload,
) -> Result<Response, Problem> {
    let body = replay.clone();
    // Hashing a large replay takes many milliseconds.
    let hashed =
        spawn_blocking(move || idempotency(&headers, &format!("{}/replays", G::NAME), &body));
    let idempotency = hashed.await.map_err(Problem::internal)??;
    created(&games, games.creator.import(replay, idempotency, &caller.quota).await?)
}

fn created<G: HostedGame>(
    games: &Games<G>,
    (id, state): (Uuid, live::State),
) -> Result<Response, Problem> {
    let mut answer: Value = serde_json::from_str(state.json()).map_err(Problem::internal)?;
    answer["token"] = games.services.tokens.issue(id).into();
    Ok((StatusCode::CREATED, [(LOCATION, format!("/v1/{}/games/{id}", G::NAME))], Json(answer))
        .into_response())
}

pub async fn read<G: HostedGame>(
    State(games): State<Games<G>>,
    GameId(id): GameId,
    input: Input,
) -> StateAnswer {
    input.fields.parse::<()>()?;
    Ok(Json(games.sessions.state(id, &input.caller.quota).await?))
}

pub async fn replay<G: HostedGame>(
    State(games): State<Games<G>>,
    GameId(id): GameId,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    Ok((
        [(CONTENT_TYPE, "application/json")],
        games.play.replay_json(id, &input.caller.quota).await?,
    )
        .into_response())
}

pub async fn amend<G: HostedGame>(
    State(games): State<Games<G>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> StateAnswer {
    let (amendment, assignment, budget) = input.fields.parse::<AmendForm>()?;
    Ok(Json(games.play.amend(id, amendment, (assignment, budget), &input.caller.quota).await?))
}

pub async fn delete<G: HostedGame>(
    State(games): State<Games<G>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> Result<StatusCode, Problem> {
    input.fields.parse::<()>()?;
    games.play.delete(id, &input.caller.quota).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn play<G: HostedGame>(
    State(games): State<Games<G>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> StateAnswer {
    let (MoveField { action }, Seen { seq }) = input.fields.parse()?;
    Ok(Json(games.play.act(id, Action::Move(action), seq, &input.caller.quota).await?.state))
}

pub async fn undo<G: HostedGame>(
    State(games): State<Games<G>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> StateAnswer {
    let (Seen { seq },) = input.fields.parse()?;
    Ok(Json(games.play.act(id, Action::Undo, seq, &input.caller.quota).await?.state))
}
