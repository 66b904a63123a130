//! The WebSocket routes.

mod answer_frame;
mod game;
mod job;
mod message;
mod race;
mod socket;
mod solver;

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::HeaderMap;
use axum::http::header::SEC_WEBSOCKET_VERSION;
use axum::response::Response;
use serde::Deserialize;
use utoipa::ToSchema;

use self::game::{GameStream, Subject};
use self::socket::Socket;
use self::solver::SolverStream;
use super::problem::{Code, Problem};
use super::request::{GameId, Games, Input, NamedChallenge, bearer_token};
use crate::hosted::HostedGame;
use crate::http::caller::Caller;
use crate::http::routes::jobs::wire::JobPath;
use crate::jobs::Jobs;
use crate::live::{MaxFps, PaceMs, Services};

/// Players' messages are tiny, and the default of 128 KiB would be most of a spectator's cost.
const READ_BUFFER: usize = 1 << 10;
const WRITE_BUFFER: usize = 16 << 10;
/// Up to this, a message that is too large is refused and the socket stays open.
const LARGEST_READ: usize = 4 * message::MAX_BYTES;

#[derive(Deserialize, ToSchema)]
pub struct FrameRate {
    /// The most frames a second. A game that is faster comes as snapshots.
    #[schema(inline)]
    max_fps: Option<MaxFps>,
}

#[derive(Deserialize, ToSchema)]
pub struct UrlToken {
    /// For a game that a challenge hides: its token, which a browser cannot send as a header.
    token: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub struct ChannelPace {
    /// The time from one move to the next (default 100); 0 is flat out.
    #[schema(inline)]
    pace_ms: Option<PaceMs>,
}

type Handshake = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

pub async fn game<G: HostedGame>(
    State(games): State<Games<G>>,
    GameId(id): GameId,
    headers: HeaderMap,
    handshake: Handshake,
    input: Input,
) -> Result<Response, Problem> {
    let (FrameRate { max_fps }, UrlToken { token }) = input.fields.parse()?;
    let token = token.or(bearer_token(&headers).map(String::from));
    let feed = games.reader.watch(id, input.caller.viewer(token.as_deref()), max_fps).await?;
    let services = games.services.clone();
    let connection =
        GameStream { games, subject: Subject::Game { token }, watched: Some((id, feed)), max_fps };
    Ok(accept(upgrade_of(handshake)?, (&services, input.caller), |socket| connection.run(socket)))
}

pub async fn house<G: HostedGame>(
    State(games): State<Games<G>>,
    handshake: Handshake,
    input: Input,
) -> Result<Response, Problem> {
    let (choice, ChannelPace { pace_ms }, FrameRate { max_fps }) = input.fields.parse()?;
    let upgrade = upgrade_of(handshake)?;
    let subscription = games.house.subscribe(choice, pace_ms, &input.caller.quota).await?;
    let services = games.services.clone();
    let connection =
        GameStream { games, subject: Subject::House(subscription), watched: None, max_fps };
    Ok(accept(upgrade, (&services, input.caller), |socket| connection.run(socket)))
}

pub async fn race<G: HostedGame>(
    State(games): State<Games<G>>,
    NamedChallenge(challenge): NamedChallenge,
    handshake: Handshake,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    let (upgrade, feed) =
        (upgrade_of(handshake)?, games.races.watch(challenge, &input.caller.quota)?);
    Ok(accept(upgrade, (&games.services, input.caller), |socket| race::run(feed, socket)))
}

pub async fn solver<G: HostedGame>(
    State(games): State<Games<G>>,
    handshake: Handshake,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    let services = games.services.clone();
    Ok(accept(upgrade_of(handshake)?, (&services, input.caller), |socket| {
        SolverStream::new(games).run(socket)
    }))
}

pub async fn job(
    State(jobs): State<Arc<Jobs>>,
    JobPath { id, .. }: JobPath,
    handshake: Handshake,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    jobs.read(id).await?;
    let services = jobs.services.clone();
    Ok(accept(upgrade_of(handshake)?, (&services, input.caller), move |socket| {
        job::run(jobs, id, socket)
    }))
}

fn upgrade_of(handshake: Handshake) -> Result<WebSocketUpgrade, Problem> {
    handshake.map_err(|why| {
        Problem::new(Code::Malformed, format!("this route is a WebSocket: {}", why.body_text()))
            .with_header(SEC_WEBSOCKET_VERSION, 13)
    })
}

fn accept<Run: Future<Output = ()> + Send + 'static>(
    upgrade: WebSocketUpgrade,
    (services, caller): (&Services, Caller),
    run: impl FnOnce(Socket) -> Run + Send + 'static,
) -> Response {
    // axum's graceful shutdown does not wait for upgraded sockets.
    let tasks = services.tasks.clone();
    upgrade
        .read_buffer_size(READ_BUFFER)
        .write_buffer_size(WRITE_BUFFER)
        .max_frame_size(LARGEST_READ)
        .max_message_size(LARGEST_READ)
        .on_upgrade(move |socket| tasks.track_future(run(Socket::new(socket, caller))))
}
