//! The one path by which a game changes: check, append, commit, and only then answer and broadcast.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use metrics::counter;
use tokio::time::sleep;
use uuid::Uuid;

use super::feed::FrameKind;
use super::rooms::{LockedRoom, Room, Visit};
use super::self_play::BotPlace;
use super::session::{Session, Settings};
use super::{Error, Games, State};
use crate::hosted::HostedGame;
use crate::store::{GameCommit, Written};

/// How often a change is made afresh because another node's came first.
const MOST_ATTEMPTS: usize = 32;
/// Long enough for another node to catch up and commit.
const COURTESY: Duration = Duration::from_millis(50);

/// A change in the making. An edit that fails must leave the session as it found it.
pub struct Draft<'a, G: HostedGame> {
    pub session: &'a mut Session<G>,
    /// A place for a bot that this change starts.
    pub bot_place: Option<BotPlace>,
    /// Absent when nobody watches.
    frames: Option<Vec<Bytes>>,
    is_changed: bool,
}

impl<G: HostedGame> Draft<'_, G> {
    /// Notes that the session has one more log entry.
    pub fn logged(&mut self) {
        self.is_changed = true;
        if let Some(frames) = &mut self.frames {
            frames.push(FrameKind::latest_of(self.session));
        }
    }

    /// Says which node plays for the seat, which by itself raises no `seq`.
    pub fn drive_from(&mut self, node: Option<Uuid>) {
        self.is_changed |= std::mem::replace(&mut self.session.driver, node) != node;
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

type Edit<'a, G> = &'a mut (dyn FnMut(&mut Draft<G>) -> Result<(), Error> + Send);

pub struct Outcome {
    pub state: State,
    pub is_changed: bool,
}

enum Attempt<G: HostedGame> {
    Ended(Result<Outcome, Error>),
    /// Nothing was written, so nothing has shown that memory was up to date.
    Unwritten(LockedRoom<G>, Result<Outcome, Error>),
    Forestalled(LockedRoom<G>),
}

impl<G: HostedGame> Games<G> {
    /// `edit` is run again if it turns out to have seen a game that another node had changed.
    pub(super) async fn change(
        self: &Arc<Self>,
        id: Uuid,
        mut edit: impl FnMut(&mut Draft<G>) -> Result<(), Error> + Send + 'static,
    ) -> Result<Outcome, Error> {
        let (games, arrival) = (self.clone(), Instant::now());
        self.to_the_end(async move { games.commit(id, arrival, &mut edit).await }).await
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
        id: Uuid,
        arrival: Instant,
        edit: Edit<'_, G>,
    ) -> Result<Outcome, Error> {
        let mut room = self.enter(id).await?;
        for _ in 0..MOST_ATTEMPTS {
            room = match self.attempt(Visit::of(room), edit).await {
                Attempt::Ended(outcome) => return outcome,
                Attempt::Unwritten(room, outcome) if self.is_current(&room, arrival) => {
                    return outcome;
                }
                Attempt::Unwritten(room, _) => self.refresh(id, room, arrival).await?,
                Attempt::Forestalled(room) => {
                    // Rare paths are boxed, so that a move's task need not carry them.
                    Box::pin(self.share_with_bot(&room)).await?;
                    Box::pin(self.catch_up(id, room)).await?
                }
            };
        }
        Err(Error::Overloaded("this game is being changed on many nodes at once".into()))
    }

    /// A bot that goes flat out would win every race, so another node interrupts it, and it then holds back.
    async fn share_with_bot(&self, room: &Room<G>) -> Result<(), Error> {
        let store = &self.services.store;
        match room.session.as_ref().filter(|session| session.active_assignment().is_some()) {
            Some(session) if session.driver == store.node() => sleep(COURTESY).await,
            Some(session) => store.games.interrupt(session.id).await?,
            None => {}
        }
        Ok(())
    }

    async fn attempt(self: &Arc<Self>, mut visit: Visit<G>, edit: Edit<'_, G>) -> Attempt<G> {
        let frames = visit.room.publisher.is_watched().then(Vec::new);
        let settings = visit.session.settings();
        let mut draft =
            Draft { session: &mut visit.session, bot_place: None, frames, is_changed: false };
        let edited = edit(&mut draft);
        let Draft { bot_place, frames, is_changed, .. } = draft;
        if edited.is_err() || !is_changed {
            let outcome = edited.map(|()| Outcome { state: visit.session.state(), is_changed });
            return Attempt::Unwritten(visit.leave(), outcome);
        }

        let (session, room) = (&mut visit.session, &mut visit.room);
        let (state, from, asked) = (session.state(), session.committed, Instant::now());
        let (entries, head) = (session.timeline.pack_from(from.seq as u64), session.head(&state));
        let (revision, bytes) = (head.revision, entries.len());
        match self
            .services
            .store
            .games
            .advance(GameCommit { id: session.id, from, entries, head })
            .await
        {
            Ok(Written::Done) => session.note_commit(revision, bytes),
            Ok(Written::Forestalled) => return take_back(visit, settings).await,
            Err(error) => {
                // The session is not put back. Spectators rejoin, and so see whatever the store holds.
                room.publisher.close();
                return Attempt::Ended(Err(error.into()));
            }
        }
        room.current_at = asked;
        counter!("tilewright_log_entries_total", "game" => G::NAME)
            .increment((session.committed.seq - from.seq) as u64);
        if let Some(frames) = frames.filter(|frames| !frames.is_empty()) {
            room.publisher.publish(frames, &state, session.is_over());
        }
        self.match_driver_to_seat(&mut visit, bot_place);
        visit.leave();
        Attempt::Ended(Ok(Outcome { state, is_changed }))
    }

    /// Deletes a game, which also stops its bot and closes its streams.
    pub async fn delete(self: &Arc<Self>, id: Uuid) -> Result<(), Error> {
        let games = self.clone();
        self.to_the_end(async move {
            let Visit { mut room, .. } = Visit::of(games.enter(id).await?);
            room.publisher.close();
            let written = games.services.store.games.delete(id).await?;
            games.rooms.discard(id, room);
            if written == Written::Done { Ok(()) } else { Err(Error::NotFound) }
        })
        .await
    }
}

/// Returns to what was last committed, so that spectators miss none of the winner's moves.
async fn take_back<G: HostedGame>(
    Visit { mut session, mut room }: Visit<G>,
    settings: Settings<G>,
) -> Attempt<G> {
    session.set(settings);
    room.is_contended = true;
    let folded = tokio::task::spawn_blocking(move || {
        session.timeline = session.timeline.until(session.committed.seq as u64);
        session
    });
    match folded.await {
        Ok(session) => Attempt::Forestalled(Visit { session, room }.leave()),
        Err(error) => Attempt::Ended(Err(error.into())),
    }
}
