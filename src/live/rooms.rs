//! The games in memory. Each has a room, whose lock puts the requests for that game in order.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedMutexGuard};
use uuid::Uuid;

use super::feed::Publisher;
use super::seat::stored_model;
use super::self_play::Driver;
use super::session::Session;
use super::{Error, Games};
use crate::game::Game;

/// A game that nobody has touched for this long leaves memory, and comes back when asked for.
pub const IDLE_LIFE: Duration = Duration::from_secs(300);

pub struct Room<G: Game> {
    /// Absent until it is loaded, and whenever memory might differ from the store.
    session: Option<Session<G>>,
    pub publisher: Publisher,
    pub driver: Option<Driver>,
    last_entered: Instant,
}

impl<G: Game> Room<G> {
    fn is_needed(&self) -> bool {
        self.driver.is_some() || self.publisher.is_watched()
    }
}

/// Sole access to a game.
///
/// The session is out of its room meanwhile. If it is not put back, because a commit failed or
/// the task panicked, the next request reloads the truth from the store.
pub struct Visit<G: Game> {
    pub session: Session<G>,
    pub room: OwnedMutexGuard<Room<G>>,
}

impl<G: Game> Visit<G> {
    /// Puts the session back, which must agree with the store.
    pub fn leave(mut self) {
        self.room.session = Some(self.session);
    }
}

type SharedRoom<G> = Arc<Mutex<Room<G>>>;

pub struct Rooms<G: Game> {
    by_id: parking_lot::Mutex<HashMap<Uuid, SharedRoom<G>>>,
    capacity: usize,
}

impl<G: Game> Rooms<G> {
    pub fn new(capacity: usize) -> Self {
        Self { by_id: parking_lot::Mutex::default(), capacity }
    }

    /// Locks a game's room, which is made empty if it is not in memory.
    pub async fn lock(&self, id: Uuid) -> Result<OwnedMutexGuard<Room<G>>, Error> {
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
            last_entered: Instant::now(),
        };
        Ok(rooms.entry(id).or_insert_with(|| Arc::new(Mutex::new(empty()))).clone())
    }

    /// Drops the room of a game that does not exist, unless another request is waiting for it.
    pub fn discard(&self, id: Uuid, mut room: OwnedMutexGuard<Room<G>>) {
        room.driver = None;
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
fn is_evictable<G: Game>(room: &SharedRoom<G>, idle_for: Duration) -> bool {
    Arc::strong_count(room) == 1
        && room
            .try_lock()
            .is_ok_and(|room| !room.is_needed() && room.last_entered.elapsed() >= idle_for)
}

impl<G: Game> Games<G> {
    /// Gains sole access to a game, loading it and starting its bot if need be.
    pub(super) async fn enter(self: &Arc<Self>, id: Uuid) -> Result<Visit<G>, Error> {
        let mut room = self.rooms.lock(id).await?;
        if let Some(session) = room.session.take() {
            return Ok(Visit { session, room });
        }
        let Some(stored) = self.services.store.load(G::NAME, id).await? else {
            self.rooms.discard(id, room);
            return Err(Error::NotFound);
        };
        let kit = match stored.head.bot_terms.as_deref().filter(|_| !stored.head.is_over) {
            None => None,
            Some(terms) => match self.kit(stored_model(terms)).await {
                Err(Error::Overloaded(why)) => {
                    tracing::warn!(%id, %why, "a game is waiting for its bot");
                    None
                }
                kit => Some(kit?),
            },
        };
        // A long game takes milliseconds to fold.
        let session =
            tokio::task::spawn_blocking(move || Session::from_stored(stored, kit)).await??;
        let mut visit = Visit { session, room };
        self.match_driver_to_seat(&mut visit, None);
        Ok(visit)
    }

    /// Reads from a game.
    pub(super) async fn inspect<T>(
        self: &Arc<Self>,
        id: Uuid,
        read: impl FnOnce(&Session<G>, &mut Room<G>) -> T,
    ) -> Result<T, Error> {
        let mut visit = self.enter(id).await?;
        let result = read(&visit.session, &mut visit.room);
        visit.leave();
        Ok(result)
    }
}
