//! A PostgreSQL database: its migrations, and the settings of its pools.

use std::time::Duration;

use apalis_postgres::PostgresStorage;
use parking_lot::Mutex;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgPool, query_scalar};
use tokio::sync::watch;

use super::error::Error;
use super::timeouts::{SET_LOCK_TIMEOUT, SET_TIMEOUT, TIMEOUT, timed};

/// A connection that has been idle this long is tested before use: the database may have restarted.
const PING_AFTER: Duration = Duration::from_millis(250);

/// A node that is frozen or cut off must not keep its locks. Compare-and-set needs this isolation.
const SESSION_SETTINGS: &str = "
    SET idle_in_transaction_session_timeout = '10s';
    SET default_transaction_isolation = 'read committed'";

/// Every level but `off` waits for the disk, so the operator's choice among them stands.
const SYNCHRONOUS_COMMIT: &str = "
    SELECT set_config('synchronous_commit', coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), FALSE)";

pub async fn migrate(options: &PgConnectOptions, fsync: bool) -> Result<(), Error> {
    // Not from a pool, which would report any failure to connect as a timeout, and limit each statement's time.
    let mut connection = timed(TIMEOUT, options.connect()).await?;
    // Each takes a lock, so nodes may start together.
    sqlx::migrate!("migrations/postgres").run(&mut connection).await?;
    PostgresStorage::migrations().run(&mut connection).await?;
    let syncs = query_scalar("SELECT current_setting('fsync')::boolean");
    if fsync && !syncs.fetch_one(&mut connection).await? {
        tracing::warn!("PostgreSQL runs with fsync = off, so a power cut may lose or damage games");
    }
    Ok(connection.close().await?)
}

/// A pool, with whether the database answered its last heartbeat. It is replaced after an outage,
/// since sqlx waits without limit on a silent connection that is being handed back.
pub struct RenewedPool(Mutex<(PgPool, watch::Receiver<bool>)>);

impl RenewedPool {
    pub fn new(
        options: &PgConnectOptions,
        size: u32,
        fsync: bool,
        is_up: watch::Receiver<bool>,
    ) -> Self {
        Self(Mutex::new((pool_options(size, fsync).connect_lazy_with(options.clone()), is_up)))
    }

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
        .acquire_timeout(TIMEOUT)
        .test_before_acquire(false)
        .before_acquire(|connection, usage| {
            Box::pin(
                async move { Ok(usage.idle_for < PING_AFTER || connection.ping().await.is_ok()) },
            )
        })
        .after_connect(move |connection, _| {
            Box::pin(async move {
                for settings in [SESSION_SETTINGS, SET_LOCK_TIMEOUT, SET_TIMEOUT] {
                    connection.execute(settings).await?;
                }
                if fsync {
                    connection.execute(SYNCHRONOUS_COMMIT).await?;
                }
                Ok(())
            })
        })
}
