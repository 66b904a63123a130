//! Opening a PostgreSQL database.

use std::sync::Arc;
use std::time::Duration;

use apalis_postgres::PostgresStorage;
use parking_lot::Mutex;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgPool, query_scalar};
use tokio::sync::watch;

use super::connection::{DbPool, Pool, within};
use crate::store::cluster::heartbeat::Heartbeat;
use crate::store::cluster::node::Cluster;
use crate::store::{Error, PATIENCE, READERS, Store, Tenancy};

const WRITERS: u32 = 2;
/// One each for the groups of moves, of new games and of revisions, which must not wait for a large file.
const GROUPS: u32 = 3;
/// A connection that has been idle this long is tested before use: the database may have restarted.
const TRUSTED_FOR: Duration = Duration::from_millis(250);

/// The server gives up on a statement before the client does: a backend that waits for a lock does not
/// notice that its client has left. A node that is frozen or cut off must not keep its locks.
/// Compare-and-set needs this isolation.
const SESSION_SETTINGS: &str = "
    SET lock_timeout = '3s';
    SET idle_in_transaction_session_timeout = '10s';
    SET default_transaction_isolation = 'read committed'";

pub const USUAL_TIMEOUT: &str = "SET statement_timeout = '4500ms'";

/// Every level but `off` waits for the disk, so the operator's choice among them stands.
const SYNCHRONOUS_COMMIT: &str = "
    SELECT set_config('synchronous_commit', coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), FALSE)";

impl Store {
    pub async fn open_postgres(
        options: &PgConnectOptions,
        fsync: bool,
        workers: usize,
    ) -> Result<Self, Error> {
        let name = options.get_application_name().unwrap_or("tilewright").to_owned();
        // PgBouncer refuses `extra_float_digits`, which has no effect on binary results.
        let options = options.clone().application_name(&name).extra_float_digits(None);
        // Not from a pool, which would report any failure to connect as a timeout.
        let mut first = within(PATIENCE, options.connect()).await?;
        // Each takes a lock, so nodes may start together. This connection has no timeouts.
        sqlx::migrate!("migrations/postgres").run(&mut first).await?;
        PostgresStorage::migrations().run(&mut first).await?;
        let syncs = query_scalar("SELECT current_setting('fsync')::boolean");
        if fsync && !syncs.fetch_one(&mut first).await? {
            tracing::warn!(
                "PostgreSQL runs with fsync = off, so a power cut may lose or damage games"
            );
        }
        first.close().await?;

        let arrivals = watch::Sender::default();
        let heartbeat = Heartbeat::new(options.clone(), workers, arrivals.clone());
        let [readers, writers, groups] = [READERS, WRITERS, GROUPS].map(|size| {
            let current = Mutex::new((
                pool_options(size, fsync).connect_lazy_with(options.clone()),
                heartbeat.is_up.subscribe(),
            ));
            DbPool::new(Pool::Postgres(Arc::new(RenewedPool(current))))
        });
        let cluster = Cluster::join(heartbeat, groups.clone()).await?;
        Ok(Self::new([readers, writers, groups], Tenancy::Shared(cluster), arrivals))
    }
}

/// A pool, with whether the database answered its last heartbeat. It is made afresh after an outage,
/// since sqlx waits without limit on a silent connection that is being handed back.
pub struct RenewedPool(Mutex<(PgPool, watch::Receiver<bool>)>);

impl RenewedPool {
    pub fn current(&self) -> Result<PgPool, Error> {
        let (own, is_up) = &mut *self.0.lock();
        let is_up = is_up.borrow_and_update();
        if is_up.has_changed() {
            *own = own.options().clone().connect_lazy_with((*own.connect_options()).clone());
        }
        is_up.then(|| own.clone()).ok_or_else(|| Error::new("the database is not answering"))
    }
}

pub fn pool(options: &PgConnectOptions, size: u32) -> PgPool {
    pool_options(size, true).connect_lazy_with(options.clone())
}

fn pool_options(size: u32, fsync: bool) -> PgPoolOptions {
    PgPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .before_acquire(|connection, use_so_far| {
            Box::pin(async move {
                Ok(use_so_far.idle_for < TRUSTED_FOR || connection.ping().await.is_ok())
            })
        })
        .after_connect(move |connection, _| {
            Box::pin(async move {
                connection.execute(SESSION_SETTINGS).await?;
                connection.execute(USUAL_TIMEOUT).await?;
                if fsync {
                    connection.execute(SYNCHRONOUS_COMMIT).await?;
                }
                Ok(())
            })
        })
}
