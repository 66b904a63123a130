//! What the rest of the server holds of the database.

use std::sync::Arc;

use tokio::sync::watch;
use uuid::Uuid;

use super::challenges::ChallengeStore;
use super::cluster::node::Cluster;
use super::db::error::Error;
use super::db::location::Location;
use super::db::pools::Db;
use super::followers::Followers;
use super::games::store::GameStore;
use super::jobs::JobStore;
use super::models::ModelStore;
use super::players::PlayerStore;
use super::topology::Topology;
use super::upkeep::expiry::{Expiry, Sweep};
use super::upkeep::health::HealthCheck;
use super::upkeep::usage::StorageUsage;
use super::{open, secrets};

pub struct Store {
    pub games: GameStore,
    pub players: PlayerStore,
    pub challenges: ChallengeStore,
    pub jobs: JobStore,
    pub models: ModelStore,
    pub health: HealthCheck,
    pub followers: Arc<Followers>,
    pub(super) db: Db,
    topology: Arc<Topology>,
    usage: Option<StorageUsage>,
}

impl Store {
    /// Creates or migrates the tables as needed, for a node with that many workers.
    ///
    /// Commits always outlive a crash of the process. With `fsync` they outlive a power cut too.
    pub async fn open(location: &Location, fsync: bool, workers: usize) -> Result<Self, Error> {
        let (arrivals, followers) = (watch::Sender::default(), Arc::<Followers>::default());
        let (db, topology) = match location {
            Location::Sqlite(path) => open::sqlite(path, fsync).await?,
            Location::Postgres(options) => {
                open::postgres(options, fsync, workers, arrivals.clone(), followers.clone()).await?
            }
        };
        let (topology, Db { readers, writers, .. }) = (Arc::new(topology), db.clone());
        Ok(Self {
            games: GameStore::start(&db, topology.node()),
            players: PlayerStore { readers: readers.clone(), writers: writers.clone() },
            challenges: ChallengeStore { readers: readers.clone(), writers: writers.clone() },
            models: ModelStore { readers: readers.clone(), writers: writers.clone() },
            jobs: JobStore { readers, writers, topology: topology.clone(), arrivals },
            health: HealthCheck::new(db.clone()),
            followers,
            db,
            topology,
            usage: None,
        })
    }

    /// Starts measuring the database against a limit of that many bytes. 0 is no limit.
    pub async fn limit_storage(&mut self, bytes: u64) {
        if bytes > 0 {
            self.usage = Some(StorageUsage::start(self.db.readers.clone(), bytes).await);
        }
    }

    /// The share of the storage limit that was in use about a second ago. It may pass 1, and is 0 without a limit.
    pub fn fullness(&self) -> f64 {
        self.usage.as_ref().map_or(0.0, StorageUsage::fullness)
    }

    /// Present if other nodes may share the database.
    pub fn cluster(&self) -> Option<&Cluster> {
        self.topology.cluster()
    }

    /// This node's id in its cluster, which a bot's game records as its driver.
    pub fn node(&self) -> Option<Uuid> {
        self.topology.node()
    }

    /// The secret of that name. On a new database, `fresh` becomes it.
    pub async fn secret(&self, name: &str, fresh: &[u8]) -> Result<Vec<u8>, Error> {
        secrets::get_or_insert(&self.db, name, fresh).await
    }

    /// Deletes what was last changed before that time. Gives how many games, jobs and models it deleted.
    pub async fn expire(&self, expiry: Expiry, before_ms: i64) -> Result<[u64; 3], Error> {
        Sweep { db: &self.db, games: &self.games, before_ms }.run(expiry).await
    }

    /// Waits for the connections to close, which folds SQLite's write-ahead log into the main file.
    pub async fn close(&self) {
        if let Some(cluster) = self.cluster()
            && let Err(error) = cluster.leave(&self.db.writers).await
        {
            return tracing::warn!(%error, "this node's work will move on when its lease lapses");
        }
        self.db.close().await;
    }
}
