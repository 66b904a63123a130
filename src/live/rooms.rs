//! The games in memory. Each has a room, whose lock puts the requests for that game in order.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::DropGuard;
use uuid::Uuid;

use super::Error;
use super::feed::Publisher;
use super::self_play::Driver;
use super::session::Session;
use crate::hosted::HostedGame;

/// A game that nobody has touched for this long leaves memory, and comes back when asked for.
pub const IDLE_LIFE: Duration = Duration::from_secs(300);

pub struct Room<G: HostedGame> {
    /// Absent until it is loaded, and whenever it might hold what the store does not.
    pub session: Option<Box<Session<G>>>,
    pub publisher: Publisher,
    pub driver: Option<Box<Driver>>,
    /// Stops the task that keeps up with other nodes.
    pub follower: Option<DropGuard>,
    /// The session has every commit from before this.
    pub current_at: Instant,
    /// Whether another node has been found to change the game.
    pub is_contended: bool,
    last_entered: Instant,
}

impl<G: HostedGame> Room<G> {
    pub fn is_needed(&self) -> bool {
        self.driver.is_some() || self.publisher.is_watched()
    }
}

pub type LockedRoom<G> = OwnedMutexGuard<Room<G>>;

/// Sole access to a game.
///
/// The session is out of its room meanwhile. If it is not put back, because a commit failed or
/// the task panicked, the next request reloads the truth from the store.
pub struct Visit<G: HostedGame> {
    /// Boxed, since a future is as large as all that it holds, and is copied whole.
    pub session: Box<Session<G>>,
    pub room: LockedRoom<G>,
}

impl<G: HostedGame> Visit<G> {
    pub fn of(mut room: LockedRoom<G>) -> Self {
        Self { session: room.session.take().expect("the game has been loaded"), room }
    }

    /// Puts the session back, which must hold nothing that the store does not.
    pub fn leave(mut self) -> LockedRoom<G> {
        self.room.session = Some(self.session);
        self.room
    }
}

type SharedRoom<G> = Arc<Mutex<Room<G>>>;

pub struct SessionCache<G: HostedGame> {
    by_id: parking_lot::Mutex<HashMap<Uuid, SharedRoom<G>>>,
    capacity: usize,
}

impl<G: HostedGame> SessionCache<G> {
    pub fn new(capacity: usize) -> Self {
        Self { by_id: parking_lot::Mutex::default(), capacity }
    }

    /// Locks a game's room, which is made empty if it is not in memory.
    pub async fn lock(&self, id: Uuid) -> Result<LockedRoom<G>, Error> {
        let mut room = self.find_or_add(id)?.lock_owned().await;
        room.last_entered = Instant::now();
        Ok(room)
    }

    fn find_or_add(&self, id: Uuid) -> Result<SharedRoom<G>, Error> {
        let mut rooms = self.by_id.lock();
        if rooms.len() >= self.capacity && !rooms.contains_key(&id) {
            // Making room for many at once keeps the scan rare.
            let unused = rooms.extract_if(|_, room| is_evictable(room, Duration::ZERO));
            if unused.take(self.capacity.div_ceil(16)).count() == 0 {
                return Err(Error::Overloaded("too many games are in use".into()));
            }
        }
        let empty = || Room {
            session: None,
            publisher: Publisher::default(),
            driver: None,
            follower: None,
            current_at: Instant::now(),
            is_contended: false,
            last_entered: Instant::now(),
        };
        Ok(rooms.entry(id).or_insert_with(|| Arc::new(Mutex::new(empty()))).clone())
    }

    /// Drops the room of a game that does not exist, unless another request is waiting for it.
    pub fn discard(&self, id: Uuid, mut room: LockedRoom<G>) {
        (room.session, room.driver, room.follower) = (None, None, None);
        room.publisher.close();
        drop(room);
        let mut rooms = self.by_id.lock();
        if rooms.get(&id).is_some_and(|room| is_evictable(room, Duration::ZERO)) {
            rooms.remove(&id);
        }
    }

    pub fn count(&self) -> usize {
        self.by_id.lock().len()
    }

    pub fn evict_idle(&self) {
        self.by_id.lock().retain(|_, room| !is_evictable(room, IDLE_LIFE));
    }
}

/// Sound only under the map's lock, which keeps anyone from taking a new reference.
fn is_evictable<G: HostedGame>(room: &SharedRoom<G>, idle_for: Duration) -> bool {
    Arc::strong_count(room) == 1
        && room
            .try_lock()
            .is_ok_and(|room| !room.is_needed() && room.last_entered.elapsed() >= idle_for)
}
