//! The database, and the only place with SQL.

mod backup;
mod cluster;
mod db;
mod expiry;
mod games;
mod health;
mod jobs;
mod models;
#[cfg(test)]
mod tests;
mod usage;

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use sqlx::SqlitePool;
use tokio::sync::watch;
use uuid::Uuid;

pub use self::backup::back_up;
pub use self::cluster::node::{Changes, Cluster};
use self::db::connection::DbPool;
pub use self::db::error::Error;
pub use self::db::location::Location;
pub use self::expiry::Expiry;
use self::games::GameStore;
pub use self::games::commits::GameCommit;
pub use self::games::records::{
    BotGame, Claim, Creation, Head, Leader, LogPlace, Origin, StoredGame, Table,
};
pub use self::games::writes::Written;
use self::health::HealthCheck;
use self::jobs::JobStore;
pub use self::jobs::queue::{JobQueue, JobTask, Superseded};
pub use self::jobs::ranges::RangeRun;
pub use self::jobs::states::{JobEnd, JobNews, JobRun, JobStatus, NewJob, Part, StoredJob};
use self::models::ModelStore;
pub use self::models::StoredModel;
use self::usage::StorageUsage;

const READERS: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(5);

pub enum Tenancy {
    /// No other process writes, so what this one remembers is true.
    Sole {
        writer: SqlitePool,
        _lock: File,
    },
    Shared(Cluster),
}

pub struct Store {
    pub games: GameStore,
    pub jobs: JobStore,
    pub models: ModelStore,
    pub health: HealthCheck,
    readers: DbPool,
    writers: DbPool,
    /// For group commits. In SQLite it is the one writer.
    groups: DbPool,
    tenancy: Arc<Tenancy>,
    usage: Option<StorageUsage>,
}

impl Store {
    /// Creates or migrates the tables as needed, for a node with that many workers.
    ///
    /// Commits always outlive a crash of the process. With `fsync` they outlive a power cut too.
    pub async fn open(location: &Location, fsync: bool, workers: usize) -> Result<Self, Error> {
        match location {
            Location::Sqlite(path) => Self::open_sqlite(path, fsync).await,
            Location::Postgres(options) => Self::open_postgres(options, fsync, workers).await,
        }
    }

    fn new(
        [readers, writers, groups]: [DbPool; 3],
        tenancy: Tenancy,
        arrivals: watch::Sender<()>,
    ) -> Self {
        let tenancy = Arc::new(tenancy);
        Self {
            games: GameStore::new(
                [readers.clone(), writers.clone(), groups.clone()],
                tenancy.node(),
            ),
            jobs: JobStore {
                readers: readers.clone(),
                writers: writers.clone(),
                tenancy: tenancy.clone(),
                arrivals,
            },
            models: ModelStore { readers: readers.clone(), writers: writers.clone() },
            health: HealthCheck::new([readers.clone(), writers.clone(), groups.clone()]),
            readers,
            writers,
            groups,
            tenancy,
            usage: None,
        }
    }

    /// Starts measuring the database against a limit of that many bytes. 0 is no limit.
    pub async fn limit_storage(&mut self, bytes: u64) {
        if bytes > 0 {
            self.usage = Some(StorageUsage::start(self.readers.clone(), bytes).await);
        }
    }

    /// The share of the storage limit that was in use about a second ago. It may pass 1, and is 0 without a limit.
    pub fn fullness(&self) -> f64 {
        self.usage.as_ref().map_or(0.0, StorageUsage::fullness)
    }

    /// Present if other nodes may share the database.
    pub fn cluster(&self) -> Option<&Cluster> {
        self.tenancy.cluster()
    }

    /// This process, as a game names its driver. A sole one needs no name.
    pub fn node(&self) -> Option<Uuid> {
        self.tenancy.node()
    }

    /// The secret of that name. On a new database, `fresh` becomes it.
    pub async fn secret(&self, name: &str, fresh: &[u8]) -> Result<Vec<u8>, Error> {
        // Read first, so that a server can start on a full disk.
        let read = "SELECT value FROM secrets WHERE name = $1";
        if let Some((kept,)) = self.readers.get().await?.sql(read).bind(name).optional().await? {
            return Ok(kept);
        }
        let keep_or_set = "INSERT INTO secrets (name, value) VALUES ($1, $2)
                           ON CONFLICT (name) DO UPDATE SET value = secrets.value RETURNING value";
        let mut connection = self.writers.get().await?;
        Ok(connection.sql(keep_or_set).bind(name).bind(fresh).one::<(_,)>().await?.0)
    }

    /// Waits for the connections to close, which folds SQLite's write-ahead log into the main file.
    pub async fn close(&self) {
        if let Some(cluster) = self.cluster()
            && let Err(error) = cluster.leave(&self.writers).await
        {
            return tracing::warn!(%error, "this node's work will move on when its lease lapses");
        }
        for pool in [&self.readers, &self.writers, &self.groups] {
            pool.close().await;
        }
    }
}

impl Tenancy {
    fn cluster(&self) -> Option<&Cluster> {
        match self {
            Self::Sole { .. } => None,
            Self::Shared(cluster) => Some(cluster),
        }
    }

    fn node(&self) -> Option<Uuid> {
        self.cluster().map(|cluster| cluster.heartbeat.node)
    }
}
