//! Whether this process has the database to itself.

use std::fs::File;

use sqlx::SqlitePool;
use uuid::Uuid;

use super::cluster::node::Cluster;

pub enum Tenancy {
    /// SQLite. No other process writes, so what this one has cached is current.
    Sole { writer: SqlitePool, _lock: File },
    /// PostgreSQL, which other nodes may be using.
    Shared(Cluster),
}

impl Tenancy {
    pub fn cluster(&self) -> Option<&Cluster> {
        match self {
            Self::Sole { .. } => None,
            Self::Shared(cluster) => Some(cluster),
        }
    }

    pub fn node(&self) -> Option<Uuid> {
        self.cluster().map(|cluster| cluster.heartbeat.node)
    }
}
