//! What the games of every kind share.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tilewright_core::{Budget, BudgetFields, Invalid};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::error::Error;
use super::quota::{Buffers, ClientId, ClientQuota, RateLimiter};
use super::tokens::Tokens;
use crate::pool::Pool;
use crate::store::Store;

const LONGEST_GAME: u64 = 1_000_000;
/// The rest of the database is kept for the games in progress, and for the operator.
const LIMITED_CLIENTS_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most that one search may take.
    pub search_time: Duration,
    pub games_in_memory: usize,
    /// What the logs and rules of one kind of game may take in memory.
    pub game_bytes: usize,
    pub bot_games: usize,
    /// A bot hands a game back at this many moves. On large boards it would never lose.
    pub bot_moves: u64,
    /// What the uploaded models of one game may take in memory.
    pub model_bytes: usize,
}

impl Limits {
    /// The most moves that a game can have, and so a replay: whatever is exported can be imported.
    pub fn game_moves(&self) -> u64 {
        self.bot_moves.max(LONGEST_GAME)
    }

    /// A checked budget. A time that the server would cut short is refused, not clamped.
    pub fn budget(&self, fields: BudgetFields) -> Result<Budget, Invalid> {
        let budget = Budget::try_from(fields)?;
        match budget.time() {
            Some(time) if time > self.search_time => Err(Invalid::request(format!(
                "time_ms: {} is above this server's limit of {}",
                time.as_millis(),
                self.search_time.as_millis()
            ))),
            _ => Ok(budget),
        }
    }
}

/// Counts a bot game against the server's limit, and against its client's.
pub struct BotPermit {
    pub client: Option<ClientId>,
    _of_server: OwnedSemaphorePermit,
    _of_client: Option<OwnedSemaphorePermit>,
}

pub struct Services {
    pub store: Store,
    pub pool: Pool,
    pub tokens: Tokens,
    pub clients: Arc<RateLimiter>,
    pub buffers: Buffers,
    pub limits: Limits,
    pub offers_assist: bool,
    /// One permit for each bot game that may run.
    pub bot_permits: Arc<Semaphore>,
    pub shutdown: CancellationToken,
    /// The work that a shutdown waits for.
    pub tasks: TaskTracker,
}

impl Services {
    /// With no address, there is no limit.
    pub fn quota_of(&self, address: Option<IpAddr>) -> ClientQuota {
        self.clients.quota(address.map(|address| self.tokens.client_id(address)))
    }

    pub fn bot_games(&self) -> usize {
        self.limits.bot_games - self.bot_permits.available_permits()
    }

    pub fn bot_permit(&self, quota: &ClientQuota) -> Result<BotPermit, Error> {
        let _of_client = quota.hold_bot_game()?;
        let permit = self.bot_permits.clone().try_acquire_owned();
        let full = |_| Error::Overloaded("too many bot games are running".into());
        Ok(BotPermit { client: quota.client(), _of_server: permit.map_err(full)?, _of_client })
    }

    /// For a game that was promised a bot, and so plays even past its client's limit.
    pub fn resumed_bot_permit(&self, quota: &ClientQuota) -> Result<BotPermit, Error> {
        self.bot_permit(quota).or_else(|_| self.bot_permit(&ClientQuota::default()))
    }

    /// Refuses any growth of a database that has reached its limit.
    pub fn check_not_full(&self) -> Result<(), Error> {
        if self.store.fullness() < 1.0 { Ok(()) } else { Err(Error::StorageFull) }
    }

    /// Whether a client may store a new game, or have a bot play on.
    pub fn check_storage(&self, quota: &ClientQuota) -> Result<(), Error> {
        if quota.client().is_some() && self.store.fullness() >= LIMITED_CLIENTS_SHARE {
            return Err(Error::StorageFull);
        }
        quota.check_storage().and_then(|()| self.check_not_full())
    }

    pub fn allow_assist(&self) -> Result<(), Error> {
        if self.offers_assist { Ok(()) } else { Err(Error::AssistDisabled) }
    }

    /// Finishes `work` even if its client hangs up, so that no commit misses its broadcast.
    pub async fn run_detached<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        self.tasks.spawn(work).await?
    }

    pub fn until_shutdown(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.shutdown.clone().run_until_cancelled_owned(task));
    }
}
