//! A socket that watches or plays games, from its first frame to its close.

use std::future::pending;

use axum::extract::ws::close_code;
use futures_util::FutureExt;
use serde_json::json;
use uuid::Uuid;

use super::answer_frame::AnswerFrame;
use super::message::{Command, PlayerMessage};
use super::socket::{End, Event, Socket, text_of};
use crate::hosted::HostedGame;
use crate::http::caller::Caller;
use crate::http::problem::{Code, Problem};
use crate::http::request::Games;
use crate::http::routes::solver::give_hint;
use crate::live::{self, ClientQuota, Feed, Frames, MaxFps, Subscription, Viewer};

const GAME_DELETED: u16 = 4404;

pub enum Subject {
    /// With the token that it was opened by, if any.
    Game { token: Option<String> },
    /// Whichever game a house channel is showing.
    House(Subscription<Uuid>),
}

/// How the sender of a message learns of its outcome.
enum Reply {
    Broadcast,
    /// A repeated move is broadcast to nobody.
    Snapshot(Uuid),
    Hint(AnswerFrame),
}

pub struct GameStream<G: HostedGame> {
    pub games: Games<G>,
    pub subject: Subject,
    pub watched: Option<(Uuid, Feed)>,
    pub max_fps: Option<MaxFps>,
}

impl<G: HostedGame> GameStream<G> {
    pub async fn run(mut self, mut socket: Socket) {
        let shutdown = self.games.services.shutdown.clone();
        let end = shutdown.run_until_cancelled(self.serve(&mut socket)).await;
        // The house stops as soon as its last spectator goes, not after the closing handshake.
        drop(self);
        socket.close(end).await;
    }

    async fn serve(&mut self, socket: &mut Socket) -> End {
        loop {
            let outcome = tokio::select! {
                frames = next_frames(&mut self.watched) => self.relay(socket, frames).await,
                id = next_house_game(&mut self.subject) => self.follow(id, &socket.caller.quota).await,
                event = socket.next_event() => self.receive(socket, event).await,
            };
            if let Err(end) = outcome {
                return end;
            }
        }
    }

    async fn relay(
        &mut self,
        socket: &mut Socket,
        frames: Result<Frames, Uuid>,
    ) -> Result<(), End> {
        match frames {
            Ok(frames) => socket.send(frames.iter().cloned().map(text_of)).await,
            Err(id) => self.follow(id, &socket.caller.quota).await,
        }
    }

    /// Watches a game afresh, from a snapshot.
    async fn follow(&mut self, id: Uuid, quota: &ClientQuota) -> Result<(), End> {
        let token = match &self.subject {
            Subject::Game { token } => token.as_deref(),
            Subject::House(_) => None,
        };
        // Boxed, like `act`, so that a spectator who only listens does not carry its future.
        match Box::pin(self.games.reader.watch(id, Viewer { token, quota }, self.max_fps)).await {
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

    async fn receive(&mut self, socket: &mut Socket, event: Event) -> Result<(), End> {
        let Some(text) = socket.handle(event).await? else { return Ok(()) };
        // The frames that earlier messages earned go out before this one's answer.
        if let Some(frames) = next_frames(&mut self.watched).now_or_never() {
            self.relay(socket, frames).await?;
        }
        let caller = socket.caller.for_message(text.len());
        match Box::pin(self.obey(&text, &caller)).await {
            Ok(Reply::Broadcast) => Ok(()),
            Ok(Reply::Snapshot(id)) => self.follow(id, &caller.quota).await,
            Ok(Reply::Hint(frame)) => socket.send([frame.message()]).await,
            Err(problem) => socket.refuse(problem).await,
        }
    }

    async fn obey(&self, text: &str, caller: &Caller) -> Result<Reply, Problem> {
        let PlayerMessage::<G> { command, token } = PlayerMessage::read(text)?;
        let (Subject::Game { .. }, &Some((id, _))) = (&self.subject, &self.watched) else {
            return Err(Problem::new(
                Code::InvalidRequest,
                "the house plays here; moves go to a game's own stream",
            ));
        };
        self.games.play.authorize(id, token.as_deref()).await?;
        match command {
            Command::Act(action, seq) => {
                let outcome = self.games.play.act(id, action, seq, &caller.quota).await?;
                Ok(if outcome.is_changed { Reply::Broadcast } else { Reply::Snapshot(id) })
            }
            Command::Hint(form) => {
                caller.quota.take_search()?;
                let payer = caller.clone();
                let encode = move |seq, answer| {
                    AnswerFrame::new(json!({ "type": "hint", "seq": seq }), &answer, &payer)
                };
                Ok(Reply::Hint(give_hint(&self.games, id, form, caller, encode).await??))
            }
        }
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
    match subject {
        Subject::House(subscription) => subscription.next().await,
        Subject::Game { .. } => pending().await,
    }
}
