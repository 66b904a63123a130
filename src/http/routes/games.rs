//! The routes of stored games.

use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tilewright_core::{Bounded, BudgetFields, Game, Invalid};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::{Fields, HostedGame, PackedReplay};
use crate::http::body::{RequestBody, Reserved};
use crate::http::json::{Json, streamed};
use crate::http::problem::Problem;
use crate::http::request::{
    GameId, Games, Input, OwnedGame, Owner, bearer_token, check_may_find, idempotency,
    idempotency_of,
};
use crate::live::{
    self, Action, Amendment, AssignmentFields, ChallengeName, Entrant, Name, NewGame, Session,
    enter, new_session,
};

pub type CreateForm<G> = (<G as Game>::Setup, NewGame, Joining, AssignmentFields, BudgetFields);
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

#[derive(Deserialize, ToSchema)]
pub struct Sampling {
    /// The most positions to give (default 20).
    #[schema(inline)]
    count: Option<Bounded<2, 100>>,
}

#[derive(Deserialize, ToSchema)]
pub struct Joining {
    /// A challenge to join: its id, or `daily`. It decides the rules, the start and the seed.
    #[schema(value_type = Option<String>)]
    challenge: Option<ChallengeName>,
}

#[derive(Deserialize)]
struct EntrantName {
    player: Option<Name>,
}

enum CreationRequest<G: HostedGame> {
    Alone(Box<Session<G>>),
    Entry(ChallengeName, Option<Name>),
}

impl<G: HostedGame> CreationRequest<G> {
    /// With the fields that name a bot.
    fn read(mut fields: Fields) -> Result<(Self, (AssignmentFields, BudgetFields)), Invalid> {
        if let Joining { challenge: Some(challenge) } = fields.take()? {
            let entry = fields.parse().map_err(|why| why.within("with a `challenge`"));
            let (EntrantName { player }, assignment, budget) = entry?;
            return Ok((Self::Entry(challenge, player), (assignment, budget)));
        }
        let (setup, new_game, _, assignment, budget) = fields.parse::<CreateForm<G>>()?;
        Ok((Self::Alone(Box::new(new_session(setup, new_game)?)), (assignment, budget)))
    }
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
        Ok((CreationRequest::<G>::read(fields)?, idempotency))
    };
    let ((creation, bot), idempotency) = caller.decode(read).await?;
    let (creator, quota) = (&games.creator, &caller.quota);
    let made = match creation {
        CreationRequest::Alone(session) => {
            creator.create(*session, bot, owner.0, idempotency, quota).await?
        }
        CreationRequest::Entry(challenge, name) => {
            check_may_find(challenge, &caller)?;
            let entrant = Entrant { name, bot, owner: owner.0 };
            Box::pin(enter(creator, challenge, entrant, idempotency, quota)).await?
        }
    };
    created(&games, made)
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
    headers: HeaderMap,
    input: Input,
) -> StateAnswer {
    input.fields.parse::<()>()?;
    Ok(Json(games.reader.state(id, input.caller.viewer(bearer_token(&headers))).await?))
}

pub async fn replay<G: HostedGame>(
    State(games): State<Games<G>>,
    GameId(id): GameId,
    method: Method,
    headers: HeaderMap,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    fields.parse::<()>()?;
    let viewer = caller.viewer(bearer_token(&headers));
    if method == Method::HEAD {
        games.reader.state(id, viewer).await?;
        return Ok(streamed(stream::empty()));
    }
    let (replay, reservation) = games.reader.replay(id, viewer).await?;
    let chunks = replay.into_json_chunks().inspect(move |_| {
        let _held = &reservation;
    });
    Ok(streamed(stream::iter(chunks)))
}

pub async fn history<G: HostedGame>(
    State(games): State<Games<G>>,
    GameId(id): GameId,
    headers: HeaderMap,
    Input { fields, caller }: Input,
) -> Result<Json<Value>, Problem> {
    let (Sampling { count },) = fields.parse()?;
    let viewer = caller.viewer(bearer_token(&headers));
    let positions = games.reader.history(id, viewer, count.map_or(20, Bounded::get)).await?;
    Ok(Json(json!({ "positions": positions })))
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
