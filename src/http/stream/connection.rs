//! One socket, from its first frame to its close.

use std::future::pending;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use bytes::Bytes;
use futures_util::{FutureExt, SinkExt};
use serde_json::json;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use uuid::Uuid;

use super::message::{PlayerMessage, too_large};
use crate::game::{Game, Invalid};
use crate::http::problem::{Code, Problem};
use crate::http::request::Games;
use crate::live::{self, Bulletin, Feed, MaxFps, Outcome};

const HEARTBEAT: Duration = Duration::from_secs(15);
/// A peer is dropped when it has answered none of this many pings, or takes no data for this long.
const UNANSWERED_PINGS: u8 = 2;
const SEND_PATIENCE: Duration = Duration::from_secs(15);
const CLOSE_PATIENCE: Duration = Duration::from_secs(1);
const GAME_DELETED: u16 = 4404;

pub enum Subject {
    Game,
    /// Whichever game a house channel is showing.
    House(watch::Receiver<Option<Uuid>>),
}

pub struct Connection<G: Game> {
    pub games: Games<G>,
    pub subject: Subject,
    pub watched: Option<(Uuid, Feed)>,
    pub max_fps: Option<MaxFps>,
}

enum End {
    PeerGone,
    Close(u16, &'static str),
}

impl<G: Game> Connection<G> {
    pub async fn run(mut self, mut socket: WebSocket) {
        let shutdown = self.games.services.shutdown.clone();
        let end = shutdown.run_until_cancelled(self.converse(&mut socket)).await;
        // The house stops as soon as its last spectator goes, not after the goodbyes.
        drop(self);
        if let End::Close(code, reason) =
            end.unwrap_or(End::Close(close_code::AWAY, "the server is shutting down"))
        {
            let goodbye = async {
                socket
                    .send(Message::Close(Some(CloseFrame { code, reason: reason.into() })))
                    .await?;
                // Waiting for the peer's own close keeps ours from being lost in a reset.
                while socket.recv().await.transpose()?.is_some() {}
                Ok::<_, axum::Error>(())
            };
            let _ = timeout(CLOSE_PATIENCE, goodbye).await;
        }
    }

    async fn converse(&mut self, socket: &mut WebSocket) -> End {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut unanswered_pings = 0;
        loop {
            let outcome = tokio::select! {
                bulletin = next_bulletin(&mut self.watched) => self.relay(socket, bulletin).await,
                id = next_house_game(&mut self.subject) => self.follow(id).await,
                message = socket.recv() => {
                    unanswered_pings = 0;
                    self.receive(socket, message).await
                }
                _ = heartbeat.tick() => {
                    if unanswered_pings == UNANSWERED_PINGS {
                        return End::PeerGone;
                    }
                    unanswered_pings += 1;
                    send(socket, [Message::text(r#"{"type":"heartbeat"}"#), Message::Ping(Bytes::new())]).await
                }
            };
            if let Err(end) = outcome {
                return end;
            }
        }
    }

    async fn relay(
        &mut self,
        socket: &mut WebSocket,
        bulletin: Result<Bulletin, Uuid>,
    ) -> Result<(), End> {
        match bulletin {
            Ok(bulletin) => {
                let text =
                    |frame: &Bytes| Message::Text(frame.clone().try_into().expect("JSON is UTF-8"));
                send(socket, bulletin.frames().map(text)).await
            }
            Err(id) => self.follow(id).await,
        }
    }

    /// Watches a game afresh, from a snapshot.
    async fn follow(&mut self, id: Uuid) -> Result<(), End> {
        // Boxed, like `obey`, so that a spectator who only listens does not carry its future.
        match Box::pin(self.games.watch(id, self.max_fps)).await {
            Ok(feed) => self.watched = Some((id, feed)),
            Err(live::Error::NotFound) => {
                return Err(End::Close(GAME_DELETED, "the game was deleted"));
            }
            Err(_) => {
                return Err(End::Close(close_code::AGAIN, "the game cannot be read just now"));
            }
        }
        Ok(())
    }

    async fn receive(
        &mut self,
        socket: &mut WebSocket,
        message: Option<Result<Message, axum::Error>>,
    ) -> Result<(), End> {
        let outcome = match message {
            Some(Ok(Message::Text(text))) => {
                // The frames that earlier messages earned go out before this one's answer.
                if let Some(bulletin) = next_bulletin(&mut self.watched).now_or_never() {
                    self.relay(socket, bulletin).await?;
                }
                Box::pin(self.obey(&text)).await
            }
            Some(Ok(Message::Binary(_))) => {
                Err(Invalid::malformed("the message is binary; send JSON as text").into())
            }
            // The next read sends the reply to a close, and then ends the stream.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_))) => return Ok(()),
            Some(Err(error)) => return Err(after_read_error(socket, error).await),
            None => return Err(End::PeerGone),
        };
        match outcome {
            Ok((_, Outcome { is_changed: true, .. })) => Ok(()),
            // A repeat is broadcast to nobody, so its sender gets a snapshot.
            Ok((id, _)) => self.follow(id).await,
            Err(problem) => refuse(socket, problem).await,
        }
    }

    async fn obey(&self, text: &str) -> Result<(Uuid, Outcome), Problem> {
        let PlayerMessage::<G> { action, token, seq } = PlayerMessage::read(text)?;
        let (Subject::Game, &Some((id, _))) = (&self.subject, &self.watched) else {
            return Err(Problem::new(
                Code::InvalidRequest,
                "the house plays here; moves go to a game's own stream",
            ));
        };
        self.games.authorize(id, token.as_deref()).await?;
        Ok((id, self.games.act(id, action, seq).await?))
    }
}

/// The next frames, or the id of a game whose feed has ended.
async fn next_bulletin(watched: &mut Option<(Uuid, Feed)>) -> Result<Bulletin, Uuid> {
    match watched {
        Some((id, feed)) => feed.next().await.ok_or(*id),
        None => pending().await,
    }
}

async fn next_house_game(subject: &mut Subject) -> Uuid {
    if let Subject::House(showing) = subject {
        while showing.changed().await.is_ok() {
            if let Some(id) = *showing.borrow_and_update() {
                return id;
            }
        }
    }
    pending().await
}

async fn after_read_error(socket: &mut WebSocket, error: axum::Error) -> End {
    match error.into_inner().downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => refuse(socket, too_large())
            .await
            .err()
            .unwrap_or(End::Close(close_code::SIZE, "the message is too large")),
        Some(tungstenite::Error::Utf8(_)) => {
            End::Close(close_code::INVALID, "a text message is not UTF-8")
        }
        _ => End::PeerGone,
    }
}

async fn refuse(socket: &mut WebSocket, problem: Problem) -> Result<(), End> {
    send(socket, [Message::text(json!({ "type": "error", "problem": problem }).to_string())]).await
}

async fn send(
    socket: &mut WebSocket,
    messages: impl IntoIterator<Item = Message>,
) -> Result<(), End> {
    let sending = async {
        for message in messages {
            socket.feed(message).await?;
        }
        socket.flush().await
    };
    timeout(SEND_PATIENCE, sending).await.ok().and_then(Result::ok).ok_or(End::PeerGone)
}
