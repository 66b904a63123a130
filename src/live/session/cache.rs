//! The games in memory. Each has a slot, whose lock puts the requests for that game in order.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::DropGuard;
use uuid::Uuid;

use super::bot_task::BotTask;
use super::feed::Publisher;
use super::game::Session;
use crate::hosted::HostedGame;
use crate::live::Error;

/// A game that nobody has touched for this long leaves memory, and comes back when asked for.
const IDLE_TIMEOUT: Duration = Duration::from_secs(300);
/// A game of up to this many bytes is always let in, so that long ones cannot crowd out the rest.
const SMALL_GAME: usize = 64 << 10;
/// So much of each game is bounded by the count of games instead.
const UNCOUNTED_BYTES: usize = 1 << 10;

pub struct Slot<G: HostedGame> {
    /// Absent until it is loaded, and whenever it might hold what the store does not.
    pub session: Option<Box<Session<G>>>,
    pub publisher: Publisher,
    pub bot_task: Option<Box<BotTask>>,
    /// Stops the task that keeps up with other nodes.
    pub follower: Option<DropGuard>,
    /// The session has every commit from before this.
    pub current_at: Instant,
    /// Whether another node has been found to change the game.
    pub is_contended: bool,
    /// That of a session that has had to make way, until it is loaded again.
    pub unloaded_revision: Option<i64>,
    last_used: Instant,
    footprint: Footprint,
}

/// A game's bytes in memory, which are counted in the cache's total for as long as this lives.
struct Footprint {
    bytes: usize,
    total: Arc<AtomicUsize>,
}

impl Footprint {
    fn set(&mut self, bytes: usize) {
        self.total
            .fetch_add(bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes)), Relaxed);
    }
}

impl Drop for Footprint {
    fn drop(&mut self) {
        self.set(0);
    }
}

impl<G: HostedGame> Slot<G> {
    fn unload(&mut self) {
        if let Some(session) = self.session.take() {
            self.unloaded_revision = Some(session.revision);
        }
        self.footprint.set(0);
    }

    pub fn is_needed(&self) -> bool {
        self.bot_task.is_some() || self.publisher.is_watched()
    }
}

pub type LockedSlot<G> = OwnedMutexGuard<Slot<G>>;

/// Sole access to a game.
///
/// The session is out of its slot meanwhile. If it is not put back, because a commit failed or
/// the task panicked, the next request reloads the truth from the store.
pub struct Checkout<G: HostedGame> {
    /// Boxed, since a future is as large as all that it holds, and is copied whole.
    pub session: Box<Session<G>>,
    pub slot: LockedSlot<G>,
}

impl<G: HostedGame> Checkout<G> {
    pub fn of(mut slot: LockedSlot<G>) -> Self {
        Self { session: slot.session.take().expect("the game has been loaded"), slot }
    }

    /// Puts the session back, which must hold nothing that the store does not.
    pub fn put_back(mut self) -> LockedSlot<G> {
        // The operator's own bots are bounded by their count, and would only be loaded again.
        let is_exempt = self.slot.bot_task.as_ref().is_some_and(|task| task.has_no_quota());
        let bytes = self.session.timeline.bytes_in_memory().saturating_sub(UNCOUNTED_BYTES);
        self.slot.footprint.set(if is_exempt { 0 } else { bytes });
        self.slot.unloaded_revision = None;
        self.slot.session = Some(self.session);
        self.slot
    }
}

type SharedSlot<G> = Arc<Mutex<Slot<G>>>;

pub struct SessionCache<G: HostedGame> {
    by_id: parking_lot::Mutex<HashMap<Uuid, SharedSlot<G>>>,
    capacity: usize,
    bytes: Arc<AtomicUsize>,
    max_bytes: usize,
}

impl<G: HostedGame> SessionCache<G> {
    pub fn new(capacity: usize, max_bytes: usize) -> Self {
        Self { by_id: parking_lot::Mutex::default(), capacity, bytes: Arc::default(), max_bytes }
    }

    /// Locks a game's slot, which is made empty if it is not in memory.
    pub async fn lock(&self, id: Uuid) -> Result<LockedSlot<G>, Error> {
        let mut slot = self.find_or_add(id)?.lock_owned().await;
        slot.last_used = Instant::now();
        Ok(slot)
    }

    fn find_or_add(&self, id: Uuid) -> Result<SharedSlot<G>, Error> {
        let mut slots = self.by_id.lock();
        if slots.len() >= self.capacity && !slots.contains_key(&id) {
            // Making room for many at once keeps the scan rare.
            let unused = slots.extract_if(|_, slot| is_evictable(slot, Duration::ZERO));
            if unused.take(self.capacity.div_ceil(16)).count() == 0 {
                return Err(Error::Overloaded("too many games are in use".into()));
            }
        }
        let empty = || Slot {
            session: None,
            publisher: Publisher::default(),
            bot_task: None,
            follower: None,
            current_at: Instant::now(),
            is_contended: false,
            unloaded_revision: None,
            last_used: Instant::now(),
            footprint: Footprint { bytes: 0, total: self.bytes.clone() },
        };
        Ok(slots.entry(id).or_insert_with(|| Arc::new(Mutex::new(empty()))).clone())
    }

    /// Drops the slot of a game that does not exist, unless another request is waiting for it.
    pub fn discard(&self, id: Uuid, mut slot: LockedSlot<G>) {
        (slot.session, slot.bot_task, slot.follower) = (None, None, None);
        slot.publisher.close();
        drop(slot);
        let mut slots = self.by_id.lock();
        if slots.get(&id).is_some_and(|slot| is_evictable(slot, Duration::ZERO)) {
            slots.remove(&id);
        }
    }

    pub fn count(&self) -> usize {
        self.by_id.lock().len()
    }

    /// Has other games make way for one of that size, which is refused if too few can.
    pub fn make_room(&self, bytes: usize) -> Result<(), Error> {
        if bytes <= SMALL_GAME || self.shrink(bytes) {
            return Ok(());
        }
        Err(Error::Overloaded("too many long games are in use".into()))
    }

    /// Gives whether there is then room for so many more bytes. There always is for one long game.
    ///
    /// The largest games go first, even if they are watched or have a bot, so that no client can pin
    /// the cache. Whoever changes such a game next pays to load it again.
    fn shrink(&self, bytes: usize) -> bool {
        let limit = self.max_bytes - bytes.min(self.max_bytes / 2);
        let is_over = |limit| self.bytes.load(Relaxed) > limit;
        if !is_over(limit) {
            return true;
        }
        let sized =
            |slot: &SharedSlot<G>| Some((slot.try_lock().ok()?.footprint.bytes, slot.clone()));
        let mut slots: Vec<_> = self.by_id.lock().values().filter_map(sized).collect();
        slots.sort_unstable_by_key(|&(bytes, _)| Reverse(bytes));
        // Going well under the limit keeps the scan rare.
        for (_, slot) in
            slots.into_iter().take_while(|(bytes, _)| *bytes > 0 && is_over(limit / 4 * 3))
        {
            slot.try_lock().iter_mut().for_each(|slot| slot.unload());
        }
        let is_unloaded =
            |slot: &SharedSlot<G>| slot.try_lock().is_ok_and(|slot| slot.session.is_none());
        self.by_id
            .lock()
            .retain(|_, slot| !(is_unloaded(slot) && is_evictable(slot, Duration::ZERO)));
        !is_over(limit)
    }

    /// Evicts idle games, and others as those in memory grow.
    pub async fn evict(&self) {
        for second in 1_u64.. {
            tokio::time::sleep(Duration::from_secs(1)).await;
            self.shrink(0);
            if second % 60 == 0 {
                self.by_id.lock().retain(|_, slot| !is_evictable(slot, IDLE_TIMEOUT));
            }
        }
    }
}

/// Sound only under the map's lock, which keeps anyone from taking a new reference.
fn is_evictable<G: HostedGame>(slot: &SharedSlot<G>, idle_for: Duration) -> bool {
    Arc::strong_count(slot) == 1
        && slot
            .try_lock()
            .is_ok_and(|slot| !slot.is_needed() && slot.last_used.elapsed() >= idle_for)
}
