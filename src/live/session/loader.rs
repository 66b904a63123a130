//! Reading a game. Memory is only a cache, loaded from the store and checked against it.

use std::sync::Arc;
use std::time::Instant;

use futures_util::future::BoxFuture;
use tilewright_core::{ModelSet, SearchControl};
use tokio::sync::mpsc;
use tokio::task::block_in_place;
use uuid::Uuid;

use super::assignment::{BotAssignment, stored_model};
use super::bot_task::{BotStart, BotStarter};
use super::cache::{Checkout, LockedSlot, SessionCache, Slot};
use super::feed::{Feed, FrameKind, MaxFps};
use super::game::Session;
use super::state::State;
use crate::hosted::HostedGame;
use crate::live::models::ModelCache;
use crate::live::services::BotPermit;
use crate::live::{ClientQuota, Error, Services};
use crate::store::{Changes, Head, LogOffset, StoredGame};

/// A game that is more entries behind than this is loaded afresh, and its spectators get a snapshot.
const LONGEST_CATCH_UP: i64 = 1024;
/// A game with more bytes of log than this is charged to the client that has it loaded.
const SHORT_LOG: usize = 512;
/// About what a game takes in memory.
const BYTES_PER_LOG_BYTE: usize = 4;

pub struct Sessions<G: HostedGame> {
    pub services: Arc<Services>,
    pub models: Arc<ModelCache<G>>,
    pub(super) cache: SessionCache<G>,
    bot_starter: BotStarter,
}

impl<G: HostedGame> Sessions<G> {
    pub fn new(
        services: Arc<Services>,
        models: Arc<ModelCache<G>>,
        bot_starts: mpsc::UnboundedSender<BotStart>,
    ) -> Self {
        let cache = SessionCache::new(services.limits.games_in_memory, services.limits.game_bytes);
        let bot_starter = BotStarter { services: services.clone(), starts: bot_starts };
        Self { services, models, cache, bot_starter }
    }

    pub fn count(&self) -> usize {
        self.cache.count()
    }

    pub async fn evict(self: Arc<Self>) {
        self.cache.evict().await;
    }

    pub(in crate::live) async fn state(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
    ) -> Result<State, Error> {
        self.inspect(id, quota, |session, _| session.state()).await
    }

    /// The position for a hint or for assist, which is `what`, with the `seq` that it stands at.
    pub async fn position_for(
        self: &Arc<Self>,
        what: &'static str,
        id: Uuid,
        quota: &ClientQuota,
    ) -> Result<(G, u64), Error> {
        self.inspect(id, quota, |session, _| {
            session.forbid_in_challenge(what)?;
            Ok((session.timeline.position().clone(), session.timeline.seq()))
        })
        .await?
    }

    /// A feed of a game that is being inspected.
    pub fn subscribe(
        self: &Arc<Self>,
        session: &Session<G>,
        slot: &mut Slot<G>,
        max_fps: Option<MaxFps>,
    ) -> Feed {
        self.follow(session.id, slot);
        slot.publisher.subscribe(&session.state(), session.is_over(), max_fps)
    }

    /// Whether a bot is playing the game here. One that lacks its model is dropped from memory if
    /// `retries_model`, so that the next use looks for the model again.
    pub async fn has_bot_task(&self, id: Uuid, retries_model: bool) -> Result<bool, Error> {
        let mut slot = self.cache.lock(id).await?;
        let lacks_model = |own: &BotAssignment<G>| own.bot.is_none();
        slot.session
            .take_if(|own| retries_model && own.active_assignment().is_some_and(lacks_model));
        Ok(slot.bot_task.is_some())
    }

    /// Reads from a game as it stands, whichever node changed it last.
    pub(in crate::live) async fn inspect<T>(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
        read: impl FnOnce(&Session<G>, &mut Slot<G>) -> T,
    ) -> Result<T, Error> {
        let arrival = Instant::now();
        let slot = self.cache.lock(id).await?;
        let mut checkout = Checkout::of(self.refresh(id, quota, slot, arrival).await?);
        let result = read(&checkout.session, &mut checkout.slot);
        checkout.put_back();
        Ok(result)
    }

    /// Locks and loads a game for a write. It may be out of date, which the write will find.
    pub async fn enter(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
    ) -> Result<LockedSlot<G>, Error> {
        let slot = self.cache.lock(id).await?;
        if slot.session.is_some() && !slot.is_contended {
            return Ok(slot);
        }
        self.refresh(id, quota, slot, Instant::now()).await
    }

    pub(super) fn is_current(&self, slot: &Slot<G>, moment: Instant) -> bool {
        self.services.store.cluster().is_none() || slot.current_at >= moment
    }

    /// Gives the slot every commit from before `moment`. Those who queue for it so share one check.
    pub(super) async fn refresh(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
        mut slot: LockedSlot<G>,
        moment: Instant,
    ) -> Result<LockedSlot<G>, Error> {
        let Some(known) = slot.session.as_ref().map(|session| session.revision) else {
            return Box::pin(self.load(id, quota, slot)).await;
        };
        if let Some(cluster) =
            self.services.store.cluster().filter(|_| !self.is_current(&slot, moment))
        {
            let asked = Instant::now();
            if cluster.revision(id).await? != Some(known) {
                return Box::pin(self.catch_up(id, quota, slot)).await;
            }
            slot.current_at = asked;
        }
        Ok(slot)
    }

    /// Folds in what other nodes have committed, and shows it to this node's spectators.
    pub(super) async fn catch_up(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
        mut slot: LockedSlot<G>,
    ) -> Result<LockedSlot<G>, Error> {
        slot.is_contended = true;
        let known = slot.session.as_ref().map(|session| session.committed).unwrap_or_default();
        let (slot, stored, model_set) = self.fetch(id, quota, slot, known).await?;
        let Checkout { mut session, mut slot } = Checkout::of(slot);
        let (is_watched, mut frames) = (slot.publisher.is_watched(), Vec::new());
        let logged =
            |session: &Session<G>| frames.extend(is_watched.then(|| FrameKind::latest_of(session)));
        let is_near = (0..=LONGEST_CATCH_UP).contains(&(stored.head.seq - known.seq));
        let started = Instant::now();
        let is_caught_up =
            is_near && block_in_place(|| session.catch_up(&stored, model_set, logged).is_ok());
        quota.charge_search(started.elapsed());
        if !is_caught_up {
            return self.load(id, quota, slot).await;
        }
        if !frames.is_empty() {
            slot.publisher.publish(frames, &session.state(), session.is_over());
        }
        Ok(self.install(Checkout { session, slot }))
    }

    async fn load(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
        slot: LockedSlot<G>,
    ) -> Result<LockedSlot<G>, Error> {
        // A long game is paid for before it is read.
        let log_bytes = self.services.store.games.log_bytes(id).await?;
        let bytes = BYTES_PER_LOG_BYTE * log_bytes;
        let (turn, _reservation) = match log_bytes > SHORT_LOG {
            true => (quota.try_turn()?, Some(self.services.buffers.reserve(quota, bytes)?)),
            false => (ClientQuota::default().try_turn()?, None),
        };
        self.cache.make_room(bytes)?;
        let (mut slot, stored, model_set) =
            self.fetch(id, quota, slot, LogOffset::default()).await?;
        let fold =
            move |control: &dyn SearchControl| Session::from_stored(stored, model_set, control);
        let session = Box::new(turn.run(&self.services.pool, fold).await??);
        if slot.publisher.is_watched() {
            let state = session.state();
            slot.publisher.publish(
                vec![FrameKind::Snapshot.around(&state)],
                &state,
                session.is_over(),
            );
        }
        Ok(self.install(Checkout { session, slot }))
    }

    fn install(self: &Arc<Self>, mut checkout: Checkout<G>) -> LockedSlot<G> {
        self.sync_bot_task(&mut checkout, None);
        checkout.put_back()
    }

    pub(super) fn sync_bot_task(
        self: &Arc<Self>,
        checkout: &mut Checkout<G>,
        permit: Option<BotPermit>,
    ) {
        let Checkout { session, slot } = checkout;
        self.bot_starter.sync(&mut slot.bot_task, session, permit);
        if slot.bot_task.is_some() {
            self.follow(session.id, slot);
        }
    }

    /// Keeps a slot current for as long as it has spectators or a bot.
    fn follow(self: &Arc<Self>, id: Uuid, slot: &mut Slot<G>) {
        if self.services.store.cluster().is_some() && slot.follower.is_none() {
            let (stop, following) = (
                self.services.shutdown.child_token(),
                self.clone().keep_up(id, self.services.store.followers.follow(id)),
            );
            self.services.tasks.spawn(stop.clone().run_until_cancelled_owned(following));
            slot.follower = Some(stop.drop_guard());
        }
    }

    fn keep_up(self: Arc<Self>, id: Uuid, mut changes: Changes) -> BoxFuture<'static, ()> {
        // Boxed because it is recursive: catching up may start a bot, which follows its game.
        Box::pin(async move {
            loop {
                let moment = Instant::now();
                let Ok(mut slot) = self.cache.lock(id).await else { return };
                if !slot.is_needed() {
                    slot.follower = None;
                    return;
                }
                // Spectators stay while the database is away, and are caught up when it is back.
                if self.is_unloaded_and_unchanged(id, slot.unloaded_revision).await {
                    drop(slot);
                } else {
                    drop(self.refresh(id, &ClientQuota::default(), slot, moment).await);
                }
                changes.next().await;
            }
        })
    }

    async fn is_unloaded_and_unchanged(&self, id: Uuid, unloaded_revision: Option<i64>) -> bool {
        let Some((cluster, known)) = self.services.store.cluster().zip(unloaded_revision) else {
            return false;
        };
        cluster.revision(id).await.is_ok_and(|stored| stored == Some(known))
    }

    /// The caller must bring the slot up to what this gives, or leave it without a session.
    async fn fetch(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
        mut slot: LockedSlot<G>,
        known: LogOffset,
    ) -> Result<(LockedSlot<G>, StoredGame, Option<Arc<ModelSet<G>>>), Error> {
        let asked = Instant::now();
        let Some(stored) = self.services.store.games.load(G::NAME, id, known).await? else {
            self.cache.discard(id, slot);
            return Err(Error::NotFound);
        };
        let model_set = self.models_of_bot(id, quota, &stored.head).await?;
        slot.current_at = asked;
        Ok((slot, stored, model_set))
    }

    async fn models_of_bot(
        self: &Arc<Self>,
        id: Uuid,
        quota: &ClientQuota,
        head: &Head,
    ) -> Result<Option<Arc<ModelSet<G>>>, Error> {
        let Some(terms) = head.bot_terms.as_deref().filter(|_| !head.is_over) else {
            return Ok(None);
        };
        match self.models.get(stored_model(terms), quota).await {
            Err(why @ (Error::Overloaded(_) | Error::Invalid(_))) => {
                tracing::warn!(%id, %why, "a game is waiting for its bot");
                Ok(None)
            }
            model_set => model_set.map(Some),
        }
    }
}
