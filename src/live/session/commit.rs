//! The one path by which a game changes: check, append, commit, and only then answer and broadcast.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use metrics::counter;
use tokio::time::sleep;
use uuid::Uuid;

use super::cache::{Checkout, LockedSlot, Slot};
use super::feed::FrameKind;
use super::game::{Session, Settings};
use super::loader::Sessions;
use super::state::State;
use crate::hosted::HostedGame;
use crate::live::services::BotPermit;
use crate::live::{ClientQuota, Error};
use crate::store::{GameCommit, IdempotencyKey, Store, Written};

/// How often a change is made afresh because another node's came first.
const MOST_ATTEMPTS: usize = 32;
/// Long enough for another node to catch up and commit.
const BACKOFF: Duration = Duration::from_millis(50);
/// About what a game's other columns and its indexes take.
const ROW_BYTES: usize = 512;
/// About what the database's threads spend on a commit.
const COMMIT_TIME: Duration = Duration::from_micros(100);

/// A change in the making. An edit that fails must leave the session as it found it.
pub struct Draft<'a, G: HostedGame> {
    pub session: &'a mut Session<G>,
    /// For a bot that this change starts.
    pub bot_permit: Option<BotPermit>,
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

    /// Says which node plays for the bot, which by itself raises no `seq`.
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

enum CommitAttempt<G: HostedGame> {
    Ended(Result<Outcome, Error>),
    /// Nothing was written, so nothing has shown that memory was up to date.
    Unwritten(LockedSlot<G>, Result<Outcome, Error>),
    Conflict(LockedSlot<G>),
}

#[derive(Clone)]
pub struct Committer<G: HostedGame> {
    pub sessions: Arc<Sessions<G>>,
}

impl<G: HostedGame> Committer<G> {
    pub fn new(sessions: Arc<Sessions<G>>) -> Self {
        Self { sessions }
    }

    /// Stores a new game. It gives nothing if another game has taken its idempotency key or its seat.
    pub async fn create(
        &self,
        mut session: Session<G>,
        quota: &ClientQuota,
        claim: Option<IdempotencyKey>,
        bot_permit: Option<BotPermit>,
    ) -> Result<Option<State>, Error> {
        self.sessions.services.check_storage(quota)?;
        self.sessions.cache.make_room(session.timeline.bytes_in_memory())?;
        let (sessions, quota) = (self.sessions.clone(), quota.clone());
        let create = async move {
            let store = &sessions.services.store;
            session.driver = store.node();
            let (id, state) = (session.id, session.state());
            let (slot, stored) = (sessions.cache.lock(id).await?, session.to_stored(&state));
            session.note_commit(stored.head.revision, stored.log.len());
            session.state_bytes = stored.head.state.len();
            let sizes = [stored.origin.opening.len(), stored.head.state.len(), stored.log.len()];
            quota.charge_storage(ROW_BYTES + sizes.iter().sum::<usize>());
            let written = store.games.create(stored, claim).await;
            if !matches!(written, Ok(Written::Done)) {
                sessions.cache.discard(id, slot);
                return Ok(written.map(|_| None)?);
            }
            let mut checkout = Checkout { session: Box::new(session), slot };
            sessions.sync_bot_task(&mut checkout, bot_permit);
            wake_challenge(&checkout.session, store);
            checkout.put_back();
            Ok(Some(state))
        };
        self.sessions.services.run_detached(create).await
    }

    /// `edit` is run again if it turns out to have seen a game that another node had changed.
    pub async fn change(
        &self,
        id: Uuid,
        quota: &ClientQuota,
        mut edit: impl FnMut(&mut Draft<G>) -> Result<(), Error> + Send + 'static,
    ) -> Result<Outcome, Error> {
        let (committer, quota, arrival) = (self.clone(), quota.clone(), Instant::now());
        self.sessions
            .services
            .run_detached(async move { committer.commit(id, &quota, arrival, &mut edit).await })
            .await
    }

    async fn commit(
        &self,
        id: Uuid,
        quota: &ClientQuota,
        arrival: Instant,
        edit: Edit<'_, G>,
    ) -> Result<Outcome, Error> {
        let mut slot = self.sessions.enter(id, quota).await?;
        for _ in 0..MOST_ATTEMPTS {
            slot = match self.attempt(Checkout::of(slot), quota, edit).await {
                CommitAttempt::Ended(outcome) => return outcome,
                CommitAttempt::Unwritten(slot, outcome)
                    if self.sessions.is_current(&slot, arrival) =>
                {
                    return outcome;
                }
                CommitAttempt::Unwritten(slot, _) => {
                    self.sessions.refresh(id, quota, slot, arrival).await?
                }
                CommitAttempt::Conflict(slot) => {
                    // Rare paths are boxed, so that a move's task need not carry them.
                    Box::pin(self.share_with_bot(&slot)).await?;
                    Box::pin(self.sessions.catch_up(id, quota, slot)).await?
                }
            };
        }
        Err(Error::Overloaded("this game is being changed on many nodes at once".into()))
    }

    /// A bot that goes flat out would win every race, so another node interrupts it, and it then holds back.
    async fn share_with_bot(&self, slot: &Slot<G>) -> Result<(), Error> {
        let store = &self.sessions.services.store;
        match slot.session.as_ref().filter(|session| session.active_assignment().is_some()) {
            Some(session) if session.driver == store.node() => sleep(BACKOFF).await,
            Some(session) => store.games.interrupt(session.id).await?,
            None => {}
        }
        Ok(())
    }

    async fn attempt(
        &self,
        mut checkout: Checkout<G>,
        quota: &ClientQuota,
        edit: Edit<'_, G>,
    ) -> CommitAttempt<G> {
        let frames = checkout.slot.publisher.is_watched().then(Vec::new);
        let settings = checkout.session.settings();
        let mut draft =
            Draft { session: &mut checkout.session, bot_permit: None, frames, is_changed: false };
        let started = Instant::now();
        let edited = edit(&mut draft);
        let edited_at = Instant::now();
        quota.charge_search(edited_at - started);
        let Draft { bot_permit, frames, is_changed, .. } = draft;
        if edited.is_err() || !is_changed {
            let outcome = edited.map(|()| Outcome { state: checkout.session.state(), is_changed });
            return CommitAttempt::Unwritten(checkout.put_back(), outcome);
        }

        let (session, slot) = (&mut checkout.session, &mut checkout.slot);
        let (state, from, asked) = (session.state(), session.committed, Instant::now());
        let (entries, head) = (session.timeline.pack_from(from.seq as u64), session.head(&state));
        let (revision, bytes) = (head.revision, entries.len());
        let growth = head.state.len().saturating_sub(session.state_bytes);
        session.state_bytes += growth;
        quota.charge_storage(bytes + growth);
        quota.charge_search(COMMIT_TIME + edited_at.elapsed());
        match self
            .sessions
            .services
            .store
            .games
            .commit(GameCommit { id: session.id, from, entries, head })
            .await
        {
            Ok(Written::Done) => session.note_commit(revision, bytes),
            Ok(Written::Conflict) => return take_back(checkout, settings, quota).await,
            Err(error) => {
                // The session is not put back. Spectators rejoin, and so see whatever the store holds.
                slot.publisher.close();
                return CommitAttempt::Ended(Err(error.into()));
            }
        }
        slot.current_at = asked;
        counter!("tilewright_log_entries_total", "game" => G::NAME)
            .increment((session.committed.seq - from.seq) as u64);
        if let Some(frames) = frames.filter(|frames| !frames.is_empty()) {
            slot.publisher.publish(frames, &state, session.is_over());
        }
        self.sessions.sync_bot_task(&mut checkout, bot_permit);
        wake_challenge(&checkout.session, &self.sessions.services.store);
        checkout.put_back();
        CommitAttempt::Ended(Ok(Outcome { state, is_changed }))
    }

    /// Deletes a game, which also stops its bot and closes its streams.
    pub async fn delete(&self, id: Uuid) -> Result<(), Error> {
        let sessions = self.sessions.clone();
        let delete = async move {
            let (mut slot, store) = (sessions.cache.lock(id).await?, &sessions.services.store);
            // If the outcome is unknown, the next use must ask the store.
            let was_loaded = slot.session.take().is_some();
            slot.publisher.close();
            let exists = was_loaded || store.games.exists(G::NAME, id).await?;
            let is_deleted = exists && store.games.delete(id).await? == Written::Done;
            sessions.cache.discard(id, slot);
            if is_deleted { Ok(()) } else { Err(Error::NotFound) }
        };
        self.sessions.services.run_detached(delete).await
    }
}

fn wake_challenge<G: HostedGame>(session: &Session<G>, store: &Store) {
    if let Some(attempt) = session.attempt {
        store.followers.wake([attempt.challenge]);
    }
}

/// Returns to what was last committed, so that spectators miss none of the winner's moves.
async fn take_back<G: HostedGame>(
    Checkout { mut session, mut slot }: Checkout<G>,
    settings: Settings<G>,
    quota: &ClientQuota,
) -> CommitAttempt<G> {
    session.set(settings);
    slot.is_contended = true;
    let started = Instant::now();
    let folded = tokio::task::spawn_blocking(move || {
        session.timeline.truncate(session.committed.seq as u64);
        session
    })
    .await;
    quota.charge_search(started.elapsed());
    match folded {
        Ok(session) => CommitAttempt::Conflict(Checkout { session, slot }.put_back()),
        Err(error) => CommitAttempt::Ended(Err(error.into())),
    }
}
