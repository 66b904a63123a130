//! The one path by which a game changes: check, append, commit, and only then answer and broadcast.

use std::sync::Arc;

use bytes::Bytes;
use metrics::counter;
use tokio::sync::OwnedSemaphorePermit;
use uuid::Uuid;

use super::feed::FrameKind;
use super::rooms::Visit;
use super::session::Session;
use super::{Error, Games, State};
use crate::game::{Entry, Game};
use crate::store::{Write, Written};

/// A change in the making. An edit that fails must leave the session as it found it.
pub struct Draft<'a, G: Game> {
    pub session: &'a mut Session<G>,
    /// A place for a bot that this change starts.
    pub bot_place: Option<OwnedSemaphorePermit>,
    /// Absent when nobody watches.
    frames: Option<Vec<Bytes>>,
    is_changed: bool,
}

impl<G: Game> Draft<'_, G> {
    /// Notes that the session has one more log entry.
    pub fn logged(&mut self) {
        self.is_changed = true;
        let timeline = &self.session.timeline;
        let kind = match timeline.accepted_at(timeline.seq() - 1) {
            Some(Entry::Step(_)) => FrameKind::Move,
            Some(Entry::Undo) => FrameKind::Undo,
            Some(Entry::Settings) | None => FrameKind::Snapshot,
        };
        if let Some(frames) = &mut self.frames {
            frames.push(kind.around(&self.session.state()));
        }
    }

    /// Takes the game off the leaderboard, which by itself raises no `seq`.
    pub fn unrank(&mut self) {
        self.is_changed |= self.session.preset.take().is_some();
    }

    /// Moves the game to the assisted leaderboard, which by itself raises no `seq`.
    pub fn mark_assisted(&mut self) {
        self.is_changed |= !std::mem::replace(&mut self.session.is_assisted, true);
    }
}

pub struct Outcome {
    pub state: State,
    pub is_changed: bool,
}

impl<G: Game> Games<G> {
    pub(super) async fn change(
        self: &Arc<Self>,
        id: Uuid,
        edit: impl FnOnce(&mut Draft<G>) -> Result<(), Error> + Send + 'static,
    ) -> Result<Outcome, Error> {
        let games = self.clone();
        self.to_the_end(async move { games.commit(games.enter(id).await?, edit).await }).await
    }

    /// Finishes `work` even if its client hangs up, so that no commit misses its broadcast.
    pub(super) async fn to_the_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        self.services.tasks.spawn(work).await?
    }

    async fn commit(
        self: &Arc<Self>,
        mut visit: Visit<G>,
        edit: impl FnOnce(&mut Draft<G>) -> Result<(), Error>,
    ) -> Result<Outcome, Error> {
        let from_seq = visit.session.timeline.seq();
        let frames = visit.room.publisher.is_watched().then(Vec::new);
        let mut draft =
            Draft { session: &mut visit.session, bot_place: None, frames, is_changed: false };
        let edited = edit(&mut draft);
        let Draft { bot_place, frames, is_changed, .. } = draft;
        if edited.is_err() || !is_changed {
            let outcome = edited.map(|()| Outcome { state: visit.session.state(), is_changed });
            visit.leave();
            return outcome;
        }

        let session = &visit.session;
        let state = session.state();
        let (entries, head) = (session.timeline.pack_from(from_seq), session.head(&state));
        let write = Write::Advance { id: session.id, from_seq: from_seq as i64, entries, head };
        let written = self.services.store.write(write).await;
        if !matches!(written, Ok(Written::Done)) {
            // The session is not put back. Spectators rejoin, and so see whatever the store holds.
            visit.room.publisher.close();
            return Err(written.map_or_else(Error::Store, |_| Error::Forestalled));
        }
        counter!("tilewright_log_entries_total", "game" => G::NAME)
            .increment(session.timeline.seq() - from_seq);
        if let Some(frames) = frames.filter(|frames| !frames.is_empty()) {
            visit.room.publisher.publish(frames, &state, session.is_over());
        }
        self.match_driver_to_seat(&mut visit, bot_place);
        visit.leave();
        Ok(Outcome { state, is_changed })
    }

    /// Deletes a game, which also stops its bot and closes its streams.
    pub async fn delete(self: &Arc<Self>, id: Uuid) -> Result<(), Error> {
        let games = self.clone();
        self.to_the_end(async move {
            let Visit { mut room, .. } = games.enter(id).await?;
            room.publisher.close();
            games.services.store.write(Write::Delete { id }).await?;
            games.rooms.discard(id, room);
            Ok(())
        })
        .await
    }
}
