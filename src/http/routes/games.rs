//! The routes of stored games.

use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tilewright_core::{BudgetFields, Game};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::{HostedGame, PackedReplay};
use crate::http::body::{RequestBody, Reserved};
use crate::http::json::{Json, streamed};
use crate::http::problem::Problem;
use crate::http::request::{GameId, Games, Input, OwnedGame, Owner, idempotency, idempotency_of};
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
    owner: Owner,
    headers: HeaderMap,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    let route = owner.scope::<G>("games");
    let read = move || {
        let idempotency = idempotency(&headers, &route, fields.canonical().as_bytes())?;
        let (setup, new_game, assignment, budget) = fields.parse::<CreateForm<G>>()?;
        Ok((new_session::<G>(setup, new_game)?, (assignment, budget), idempotency))
    };
    let (session, bot, idempotency) = caller.decode(read).await?;
    created(&games, games.creator.create(session, bot, owner.0, idempotency, &caller.quota).await?)
}

pub async fn import<G: HostedGame>(
    State(games): State<Games<G>>,
    owner: Owner,
    headers: HeaderMap,
    body: RequestBody,
) -> Result<Response, Problem> {
    let (quota, most) = (body.caller.quota.clone(), games.services.limits.game_moves());
    // Taken first, so that the cost of parsing a replay cannot have its check refused.
    let turn = quota.turn().await?;
    let route = Sha256::new_with_prefix(owner.scope::<G>("replays"));
    let (Reserved(replay, _reservation), request) =
        body.parse(route, move |json| PackedReplay::parse(json, most)).await?;
    let idempotency = idempotency_of(&headers, request)?;
    created(&games, games.creator.import((replay, turn), owner.0, idempotency, &quota).await?)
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
    method: Method,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    fields.parse::<()>()?;
    if method == Method::HEAD {
        games.sessions.state(id, &caller.quota).await?;
        return Ok(streamed(stream::empty()));
    }
    let (replay, reservation) = games.play.replay(id, &caller.quota).await?;
    let chunks = replay.into_json_chunks().inspect(move |_| {
        let _held = &reservation;
    });
    Ok(streamed(stream::iter(chunks)))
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
    games.play.delete(id).await?;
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
