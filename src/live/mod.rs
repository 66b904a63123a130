//! Games in memory, self-play and fan-out to spectators, written once for every [`Game`].

mod assignment;
mod assist;
mod cluster;
mod commit;
mod creation;
mod entry;
mod error;
mod feed;
mod holdings;
mod house;
mod library;
mod listing;
mod play;
mod quota;
mod rooms;
mod self_play;
mod session;
mod state;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use tilewright_core::{Bot, Budget, BudgetFields, Invalid};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use self::assignment::{AssignmentFields, PaceMs, PlayerName};
pub use self::commit::Outcome;
pub use self::creation::{Idempotency, NewGame};
pub use self::error::{Conflict, ConflictKind, Error};
pub use self::feed::{Bulletin, Feed, MaxFps};
pub use self::holdings::{KeyedPermit, KeyedSemaphore};
use self::house::House;
use self::library::ModelCache;
pub use self::library::{BotChoice, Uploaded};
pub use self::listing::{GameList, Leaderboard, LeaderboardFilter, ListFilter};
pub use self::play::{Action, Amendment};
pub use self::quota::{ClientQuota, RateLimiter};
use self::rooms::SessionCache;
pub use self::state::{Common, State, now_ms, timestamp};
pub use self::tokens::Tokens;
use crate::hosted::HostedGame;
use crate::pool::Pool;
use crate::store::Store;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most that one search may take.
    pub search_time: Duration,
    pub games_in_memory: usize,
    pub bot_games: usize,
    /// A bot hands a game back at this many moves. On large boards it would never lose.
    pub bot_moves: u64,
    /// What the uploaded models of one game may take in memory.
    pub model_bytes: usize,
}

impl Limits {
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

/// What the games of every kind share.
pub struct Services {
    pub store: Store,
    pub pool: Pool,
    pub tokens: Tokens,
    pub limits: Limits,
    pub offers_assist: bool,
    /// One permit for each bot game that may run.
    pub bot_places: Arc<Semaphore>,
    pub shutdown: CancellationToken,
    /// The work that a shutdown waits for.
    pub tasks: TaskTracker,
}

impl Services {
    pub fn bot_games(&self) -> usize {
        self.limits.bot_games - self.bot_places.available_permits()
    }

    pub fn until_shutdown(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.shutdown.clone().run_until_cancelled_owned(task));
    }
}

/// All games of one kind.
pub struct Games<G: HostedGame> {
    pub services: Arc<Services>,
    library: ModelCache<G>,
    rooms: SessionCache<G>,
    house: House,
}

impl<G: HostedGame> Games<G> {
    pub fn start(services: Arc<Services>, models: G::Models) -> Arc<Self> {
        G::Bot::prepare(&models);
        let (library, rooms) =
            (ModelCache::new(models), SessionCache::new(services.limits.games_in_memory));
        let games = Arc::new(Self { services, library, rooms, house: House::default() });
        games.services.until_shutdown(games.clone().evict_idle_games());
        games
    }

    pub fn in_memory(&self) -> usize {
        self.rooms.count()
    }

    async fn evict_idle_games(self: Arc<Self>) {
        loop {
            tokio::time::sleep(rooms::IDLE_LIFE / 4).await;
            self.rooms.evict_idle();
        }
    }
}
