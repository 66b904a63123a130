//! One client's rates, and what it may hold at once.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::token_bucket::TokenBucket;
use crate::live::Error;

/// A client that has been quiet may spend this long's worth of a rate at once.
pub const BURST: Duration = Duration::from_secs(10);
/// Shorter, since bytes are moved on the network's threads, where nothing can overtake them.
const TRANSFER_BURST: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 3600);
/// Each holds a thread and a table while it is paused.
pub const SEARCHES_AT_ONCE: usize = 16;
const BUFFER_BYTES: usize = 16 << 20;
const BULK_WORK_AT_ONCE: usize = 2;

/// Stands for a client's address, which is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClientId(pub u64);

/// A rate of 0 is no limit.
#[derive(Clone, Copy, Default)]
pub struct ClientLimits {
    pub requests_per_second: u64,
    pub search_ms_per_second: u64,
    pub bytes_per_second: u64,
    pub stored_bytes_per_day: u64,
    pub connections: usize,
    pub bot_games: usize,
}

pub struct Client {
    id: ClientId,
    requests: TokenBucket,
    pub search_ms: TokenBucket,
    connections: Arc<Semaphore>,
    bot_games: Arc<Semaphore>,
    buffer_bytes: Arc<Semaphore>,
    pub searches: Arc<Semaphore>,
    bytes: TokenBucket,
    bulk_turns: Arc<Semaphore>,
    stored_bytes: TokenBucket,
    /// A bot's move that is more than brief work takes the one permit.
    pub slow_moves: Arc<Semaphore>,
}

impl Client {
    pub fn new(id: ClientId, limits: &ClientLimits) -> Self {
        let permits = |count| Arc::new(Semaphore::new(count));
        Self {
            id,
            slow_moves: permits(1),
            stored_bytes: TokenBucket::new(
                limits.stored_bytes_per_day as f64 / DAY.as_secs_f64(),
                DAY,
            ),
            bulk_turns: permits(BULK_WORK_AT_ONCE),
            bytes: TokenBucket::new(limits.bytes_per_second as f64, TRANSFER_BURST),
            requests: TokenBucket::new(limits.requests_per_second as f64, BURST),
            search_ms: TokenBucket::new(limits.search_ms_per_second as f64, BURST),
            connections: permits(limits.connections),
            bot_games: permits(limits.bot_games),
            buffer_bytes: permits(BUFFER_BYTES),
            searches: permits(SEARCHES_AT_ONCE),
        }
    }

    /// Whether it holds nothing and owes nothing, and so is the same as a new one.
    pub fn is_idle(&self) -> bool {
        let semaphores = [
            &self.slow_moves,
            &self.bulk_turns,
            &self.connections,
            &self.bot_games,
            &self.buffer_bytes,
            &self.searches,
        ];
        let buckets = [&self.stored_bytes, &self.bytes, &self.requests, &self.search_ms];
        semaphores.iter().all(|own| Arc::strong_count(own) == 1)
            && buckets.iter().all(|own| own.until_filled(1.0).is_zero())
    }
}

/// Something that a client holds, if that is counted.
type Permit = Option<OwnedSemaphorePermit>;

/// One client's share. The default has no limit.
#[derive(Clone, Default)]
pub struct ClientQuota(pub(super) Option<Arc<Client>>);

impl ClientQuota {
    /// Nothing if the client is not limited.
    pub fn client(&self) -> Option<ClientId> {
        self.0.as_ref().map(|client| client.id)
    }

    pub fn take_request(&self) -> Result<(), Error> {
        self.take(|client| &client.requests, 1.0, "moves and other requests")
    }

    /// Takes one millisecond, which is the least that a search costs.
    pub fn take_search(&self) -> Result<(), Error> {
        self.take(|client| &client.search_ms, 1.0, "search time")
    }

    /// Refuses a client that is in debt for search time.
    pub fn check_search(&self) -> Result<(), Error> {
        self.take(|client| &client.search_ms, 0.0, "search time")
    }

    /// For work that has been done, on any thread.
    pub fn charge_search(&self, time: Duration) {
        self.0.iter().for_each(|client| _ = client.search_ms.charge(time.as_secs_f64() * 1e3));
    }

    /// Refuses a client that has stored more than its share.
    pub fn check_storage(&self) -> Result<(), Error> {
        self.take(|client| &client.stored_bytes, 0.0, "storage")
    }

    pub fn charge_storage(&self, bytes: usize) {
        self.0.iter().for_each(|client| _ = client.stored_bytes.charge(bytes as f64));
    }

    /// Gives how long any debt will last.
    pub fn charge_transfer(&self, bytes: usize) -> Duration {
        self.0.as_ref().map_or(Duration::ZERO, |client| client.bytes.charge(bytes as f64))
    }

    /// Charges for bytes sent or received, and waits until they are paid for.
    pub async fn transfer(&self, bytes: usize) {
        let debt = self.charge_transfer(bytes);
        if !debt.is_zero() {
            tokio::time::sleep(debt).await;
        }
    }

    /// Waits for a turn at work that takes a thread outside the pool. A client in debt is refused.
    pub async fn bulk_turn(&self) -> Result<Permit, Error> {
        let Some(client) = &self.0 else { return Ok(None) };
        let turn = client.bulk_turns.clone().acquire_owned().await.ok();
        self.check_search().map(|()| turn)
    }

    /// Runs a read of the database in such a turn, and charges its time.
    pub async fn bulk_read<T>(&self, read: impl Future<Output = T>) -> Result<T, Error> {
        let (_turn, started) = (self.bulk_turn().await?, Instant::now());
        let found = read.await;
        self.charge_search(started.elapsed());
        Ok(found)
    }

    pub fn hold_connection(&self) -> Result<Permit, Error> {
        self.hold(|client| &client.connections, 1, "connections")
    }

    pub fn hold_bot_game(&self) -> Result<Permit, Error> {
        self.hold(|client| &client.bot_games, 1, "bot games")
    }

    pub(super) fn hold_buffer(&self, bytes: u32) -> Result<Permit, Error> {
        self.hold(|client| &client.buffer_bytes, bytes, "memory for large requests and answers")
    }

    fn take(
        &self,
        bucket: fn(&Client) -> &TokenBucket,
        tokens: f64,
        what: &'static str,
    ) -> Result<(), Error> {
        let taken = self.0.iter().try_for_each(|client| bucket(client).try_take(tokens));
        taken.map_err(|wait| Error::RateLimited { what, wait })
    }

    pub(super) fn hold(
        &self,
        semaphore: fn(&Client) -> &Arc<Semaphore>,
        count: u32,
        what: &'static str,
    ) -> Result<Permit, Error> {
        let held = self.0.as_ref().map(|own| semaphore(own).clone().try_acquire_many_owned(count));
        held.transpose().map_err(|_| Error::RateLimited { what, wait: Duration::ZERO })
    }
}
