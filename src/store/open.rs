//! Opening each kind of database.

use std::path::Path;
use std::sync::Arc;

use sqlx::postgres::PgConnectOptions;
use tokio::sync::watch;

use super::cluster::heartbeat::Heartbeat;
use super::cluster::node::Cluster;
use super::db::connection::{DbPool, Pool};
use super::db::error::Error;
use super::db::pools::{Db, READERS};
use super::db::postgres::RenewedPool;
use super::db::{postgres, sqlite};
use super::followers::Followers;
use super::topology::Topology;

const POSTGRES_WRITERS: u32 = 2;
/// One each for the groups of moves, of new games and of revisions.
const POSTGRES_GROUPS: u32 = 3;

pub async fn sqlite(path: &Path, fsync: bool) -> Result<(Db, Topology), Error> {
    let lock = sqlite::create_and_lock(path)?;
    let writer = sqlite::pool(path, 1, fsync).await?;
    sqlite::migrate(&writer).await?;
    let reader_pool = sqlite::pool(path, READERS, fsync).await?;
    tokio::spawn(sqlite::checkpoint_often(reader_pool.clone()));
    let readers = DbPool::new(Pool::Sqlite(reader_pool));
    let writers = DbPool::new(Pool::Sqlite(writer.clone()));
    let db = Db { readers, groups: writers.clone(), writers };
    Ok((db, Topology::Single { writer, _lock: lock }))
}

/// Joins the cluster as a node with that many workers. `arrivals` is told when a task is queued,
/// and `followers` of other nodes' changes.
pub async fn postgres(
    options: &PgConnectOptions,
    fsync: bool,
    workers: usize,
    arrivals: watch::Sender<()>,
    followers: Arc<Followers>,
) -> Result<(Db, Topology), Error> {
    let name = options.get_application_name().unwrap_or("tilewright");
    // PgBouncer refuses `extra_float_digits`, which has no effect on binary results.
    let options = options.clone().application_name(name).extra_float_digits(None);
    postgres::migrate(&options, fsync).await?;

    let heartbeat = Heartbeat::new(options.clone(), workers, arrivals, followers);
    let [readers, writers, groups] = [READERS, POSTGRES_WRITERS, POSTGRES_GROUPS].map(|size| {
        let pool = RenewedPool::new(&options, size, fsync, heartbeat.is_up.subscribe());
        DbPool::new(Pool::Postgres(Arc::new(pool)))
    });
    let cluster = Cluster::join(heartbeat, groups.clone()).await?;
    Ok((Db { readers, writers, groups }, Topology::Cluster(cluster)))
}
