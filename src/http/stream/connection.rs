//! A socket that watches or plays games, from its first frame to its close.

use std::future::pending;

use axum::extract::ws::{Message, close_code};
use bytes::Bytes;
use futures_util::FutureExt;
use uuid::Uuid;

use super::message::PlayerMessage;
use super::wire::{End, Event, Wire};
use crate::hosted::HostedGame;
use crate::http::problem::{Code, Problem};
use crate::http::request::Games;
use crate::live::{self, ClientQuota, Feed, Frames, MaxFps, Outcome, Subscription};

const GAME_DELETED: u16 = 4404;

pub enum Subject {
    Game,
    /// Whichever game a house channel is showing.
    House(Subscription),
}

pub struct Connection<G: HostedGame> {
    pub games: Games<G>,
    pub subject: Subject,
    pub watched: Option<(Uuid, Feed)>,
    pub max_fps: Option<MaxFps>,
}

impl<G: HostedGame> Connection<G> {
    pub async fn run(mut self, mut wire: Wire) {
        let shutdown = self.games.services.shutdown.clone();
        let end = shutdown.run_until_cancelled(self.converse(&mut wire)).await;
        // The house stops as soon as its last spectator goes, not after the goodbyes.
        drop(self);
        wire.close(end).await;
    }

    async fn converse(&mut self, wire: &mut Wire) -> End {
        loop {
            let outcome = tokio::select! {
                frames = next_frames(&mut self.watched) => self.relay(wire, frames).await,
                id = next_house_game(&mut self.subject) => self.follow(id, &wire.caller.quota).await,
                event = wire.next_event() => self.receive(wire, event).await,
            };
            if let Err(end) = outcome {
                return end;
            }
        }
    }

    async fn relay(&mut self, wire: &mut Wire, frames: Result<Frames, Uuid>) -> Result<(), End> {
        match frames {
            Ok(frames) => {
                let text =
                    |frame: &Bytes| Message::Text(frame.clone().try_into().expect("JSON is UTF-8"));
                wire.send(frames.iter().map(text)).await
            }
            Err(id) => self.follow(id, &wire.caller.quota).await,
        }
    }

    /// Watches a game afresh, from a snapshot.
    async fn follow(&mut self, id: Uuid, quota: &ClientQuota) -> Result<(), End> {
        // Boxed, like `obey`, so that a spectator who only listens does not carry its future.
        match Box::pin(self.games.sessions.watch(id, quota, self.max_fps)).await {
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

    async fn receive(&mut self, wire: &mut Wire, event: Event) -> Result<(), End> {
        let Some(text) = wire.handle(event).await? else { return Ok(()) };
        // The frames that earlier messages earned go out before this one's answer.
        if let Some(frames) = next_frames(&mut self.watched).now_or_never() {
            self.relay(wire, frames).await?;
        }
        match Box::pin(self.obey(&text, &wire.caller.quota)).await {
            Ok((_, Outcome { is_changed: true, .. })) => Ok(()),
            // A repeat is broadcast to nobody, so its sender gets a snapshot.
            Ok((id, _)) => self.follow(id, &wire.caller.quota).await,
            Err(problem) => wire.refuse(problem).await,
        }
    }

    async fn obey(&self, text: &str, quota: &ClientQuota) -> Result<(Uuid, Outcome), Problem> {
        let PlayerMessage::<G> { action, token, seq } = PlayerMessage::read(text)?;
        let (Subject::Game, &Some((id, _))) = (&self.subject, &self.watched) else {
            return Err(Problem::new(
                Code::InvalidRequest,
                "the house plays here; moves go to a game's own stream",
            ));
        };
        self.games.play.authorize(id, quota, token.as_deref()).await?;
        Ok((id, self.games.play.act(id, action, seq, quota).await?))
    }
}

/// The next frames, or the id of a game whose feed has ended.
async fn next_frames(watched: &mut Option<(Uuid, Feed)>) -> Result<Frames, Uuid> {
    match watched {
        Some((id, feed)) => feed.next().await.ok_or(*id),
        None => pending().await,
    }
}

async fn next_house_game(subject: &mut Subject) -> Uuid {
    if let Subject::House(Subscription { showing, .. }) = subject {
        while showing.changed().await.is_ok() {
            if let Some(id) = *showing.borrow_and_update() {
                return id;
            }
        }
    }
    pending().await
}
