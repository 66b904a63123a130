//! What every socket does, whatever it follows: heartbeats, refusals and closing.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use bytes::Bytes;
use futures_util::SinkExt;
use metrics::gauge;
use serde_json::json;
use tilewright_core::Invalid;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, timeout};
use tungstenite::error::ProtocolError;

use super::message::too_large;
use crate::http::caller::Caller;
use crate::http::problem::Problem;

const SPECTATORS: &str = "tilewright_spectators";
const HEARTBEAT: Duration = Duration::from_secs(15);
const LEAST_MESSAGE: usize = 4 << 10;
/// A peer is dropped when it has answered none of this many pings, or takes no data for this long.
const UNANSWERED_PINGS: u8 = 2;
const SEND_TIMEOUT: Duration = Duration::from_secs(15);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub enum End {
    PeerGone,
    Close(u16, &'static str),
}

pub enum Event {
    Received(Option<Result<Message, axum::Error>>),
    HeartbeatDue,
}

/// A frame that was encoded once for all its spectators.
pub fn text_of(frame: Bytes) -> Message {
    Message::Text(frame.try_into().expect("JSON is UTF-8"))
}

pub struct Socket {
    pub caller: Caller,
    inner: WebSocket,
    heartbeat: Interval,
    unanswered_pings: u8,
}

impl Socket {
    pub fn new(inner: WebSocket, caller: Caller) -> Self {
        gauge!(SPECTATORS).increment(1);
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { caller, inner, heartbeat, unanswered_pings: 0 }
    }

    /// It is safe to cancel, which [`Socket::handle`] is not.
    pub async fn next_event(&mut self) -> Event {
        tokio::select! {
            message = self.inner.recv() => Event::Received(message),
            _ = self.heartbeat.tick() => Event::HeartbeatDue,
        }
    }

    /// As [`Socket::read`], but a text message counts as a request, and is refused beyond the quota.
    pub async fn handle(&mut self, event: Event) -> Result<Option<Utf8Bytes>, End> {
        let Some(text) = self.read(event).await? else { return Ok(None) };
        match self.caller.quota.take_request() {
            Ok(()) => Ok(Some(text)),
            Err(refusal) => self.refuse(refusal.into()).await.map(|()| None),
        }
    }

    /// Deals with anything but a text message, which it gives.
    pub async fn read(&mut self, event: Event) -> Result<Option<Utf8Bytes>, End> {
        let Event::Received(message) = event else { return self.beat().await.map(|()| None) };
        self.unanswered_pings = 0;
        // Whatever a message is and however it is answered, a flood of them is slowed.
        let length = match &message {
            Some(Ok(Message::Text(text))) => text.len(),
            Some(Ok(Message::Binary(bytes))) => bytes.len(),
            _ => 0,
        };
        self.caller.quota.transfer(length.max(LEAST_MESSAGE)).await;
        match message {
            Some(Ok(Message::Text(text))) => Ok(Some(text)),
            Some(Ok(Message::Binary(_))) => {
                let problem = Invalid::malformed("the message is binary; send JSON as text").into();
                self.refuse(problem).await.map(|()| None)
            }
            // The next read sends the reply to a close, and then ends the stream.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_))) => Ok(None),
            Some(Err(error)) => Err(self.after_read_error(error).await),
            None => Err(End::PeerGone),
        }
    }

    async fn beat(&mut self) -> Result<(), End> {
        if self.unanswered_pings == UNANSWERED_PINGS {
            return Err(End::PeerGone);
        }
        self.unanswered_pings += 1;
        self.send([Message::text(r#"{"type":"heartbeat"}"#), Message::Ping(Bytes::new())]).await
    }

    async fn after_read_error(&mut self, error: axum::Error) -> End {
        match error.into_inner().downcast_ref() {
            Some(tungstenite::Error::Capacity(_)) => self
                .refuse(too_large())
                .await
                .err()
                .unwrap_or(End::Close(close_code::SIZE, "the message is too large")),
            Some(tungstenite::Error::Utf8(_)) => {
                End::Close(close_code::INVALID, "a text message is not UTF-8")
            }
            Some(tungstenite::Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                End::PeerGone
            }
            Some(tungstenite::Error::Protocol(_)) => {
                End::Close(close_code::PROTOCOL, "a frame breaks RFC 6455")
            }
            _ => End::PeerGone,
        }
    }

    pub async fn refuse(&mut self, problem: Problem) -> Result<(), End> {
        self.send([Message::text(json!({ "type": "error", "problem": problem }).to_string())]).await
    }

    pub async fn send(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), End> {
        let mut bytes = 0;
        let sending = async {
            for message in messages {
                if let Message::Text(text) = &message {
                    bytes += text.len();
                }
                self.inner.feed(message).await?;
            }
            self.inner.flush().await
        };
        timeout(SEND_TIMEOUT, sending).await.ok().and_then(Result::ok).ok_or(End::PeerGone)?;
        self.caller.quota.transfer(bytes).await;
        Ok(())
    }

    /// With no end of its own, a stream was ended by a shutdown.
    pub async fn close(mut self, end: Option<End>) {
        let shutdown = End::Close(close_code::AWAY, "the server is shutting down");
        let End::Close(code, reason) = end.unwrap_or(shutdown) else { return };
        let closing = async {
            self.inner
                .send(Message::Close(Some(CloseFrame { code, reason: reason.into() })))
                .await?;
            // Waiting for the peer's own close keeps ours from being lost in a reset.
            while self.inner.recv().await.transpose()?.is_some() {}
            Ok::<_, axum::Error>(())
        };
        let _ = timeout(CLOSE_TIMEOUT, closing).await;
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        gauge!(SPECTATORS).decrement(1);
    }
}
