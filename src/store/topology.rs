//! Whether this process has the database to itself.

use std::fs::File;

use sqlx::SqlitePool;
use uuid::Uuid;

use super::cluster::node::Cluster;

pub enum Topology {
    /// SQLite. No other process writes, so what this one has cached is current.
    Single { writer: SqlitePool, _lock: File },
    /// PostgreSQL, which other nodes may be using.
    Cluster(Cluster),
}

impl Topology {
    pub fn cluster(&self) -> Option<&Cluster> {
        match self {
            Self::Single { .. } => None,
            Self::Cluster(cluster) => Some(cluster),
        }
    }

    pub fn node(&self) -> Option<Uuid> {
        self.cluster().map(|cluster| cluster.heartbeat.node)
    }
}
