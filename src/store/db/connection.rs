//! A pool of either database, and a connection from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{Executor, Postgres, Sqlite, SqlitePool};

use super::error::{Error, is_damage};
use super::postgres::RenewedPool;
use super::timeouts::{LONG_TIMEOUT, SET_LONG_TIMEOUT, SET_TIMEOUT, TIMEOUT, timed};

/// [`SET_LONG_TIMEOUT`], until the transaction ends.
const SET_LOCAL_LONG_TIMEOUT: &str = "SET LOCAL statement_timeout = '115s'";

#[derive(Clone)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres(Arc<RenewedPool>),
}

#[derive(Clone)]
pub struct DbPool {
    pool: Pool,
    /// Set when a statement finds the database corrupt.
    pub has_seen_damage: Arc<AtomicBool>,
}

impl DbPool {
    pub fn new(pool: Pool) -> Self {
        Self { pool, has_seen_damage: Arc::default() }
    }

    pub async fn get(&self) -> Result<DbConnection, Error> {
        let connection = match &self.pool {
            Pool::Sqlite(pool) => Connection::Sqlite(pool.acquire().await?),
            Pool::Postgres(pool) => Connection::Postgres(pool.current()?.acquire().await?),
        };
        Ok(DbConnection {
            connection,
            timeout: TIMEOUT,
            has_local_timeout: false,
            has_failed: false,
            is_in_transaction: false,
            has_seen_damage: self.has_seen_damage.clone(),
        })
    }

    pub async fn close(&self) {
        match &self.pool {
            Pool::Sqlite(pool) => pool.close().await,
            Pool::Postgres(pool) => {
                if let Ok(pool) = pool.current() {
                    pool.close().await;
                }
            }
        }
    }
}

pub enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

/// One that has failed, or is dropped in a transaction, is closed: nothing is known of its state.
pub struct DbConnection {
    pub connection: Connection,
    timeout: Duration,
    /// Whether its transaction has been given the long timeout.
    has_local_timeout: bool,
    has_failed: bool,
    pub(super) is_in_transaction: bool,
    has_seen_damage: Arc<AtomicBool>,
}

impl DbConnection {
    /// Gives each of its statements the long timeout. In PostgreSQL that costs one round trip for
    /// a whole transaction, or two for each statement outside one.
    pub fn with_long_timeout(mut self) -> Self {
        self.timeout = LONG_TIMEOUT;
        self
    }

    /// The one of these that is for this database.
    pub fn pick<T>(&self, sqlite: T, postgres: T) -> T {
        match self.connection {
            Connection::Sqlite(_) => sqlite,
            Connection::Postgres(_) => postgres,
        }
    }

    /// Gives how long to wait for the statement.
    pub(super) async fn start_statement(&mut self) -> Result<Duration, Error> {
        if self.has_failed {
            return Err(Error::new("an earlier statement failed on this connection"));
        }
        if let (Connection::Postgres(own), LONG_TIMEOUT) = (&mut self.connection, self.timeout)
            && !self.is_in_transaction
        {
            // If the caller is cancelled, the pool must not get the connection back like this.
            self.has_failed = true;
            timed(TIMEOUT, own.execute(SET_LONG_TIMEOUT)).await?;
        }
        Ok(self.timeout)
    }

    pub(super) async fn end_statement<T>(&mut self, outcome: sqlx::Result<T>) -> Result<T, Error> {
        self.has_failed = true;
        let value = outcome.inspect_err(|error| {
            self.has_seen_damage.fetch_or(is_damage(error), Ordering::Relaxed);
        })?;
        if let (Connection::Postgres(own), LONG_TIMEOUT) = (&mut self.connection, self.timeout)
            && !self.has_local_timeout
        {
            // In a transaction, the statement that just ended was its `BEGIN`.
            self.has_local_timeout = self.is_in_transaction;
            let set = if self.is_in_transaction { SET_LOCAL_LONG_TIMEOUT } else { SET_TIMEOUT };
            timed(TIMEOUT, own.execute(set)).await?;
        }
        self.has_failed = false;
        Ok(value)
    }
}

impl Drop for DbConnection {
    fn drop(&mut self) {
        match &mut self.connection {
            _ if !self.has_failed && !self.is_in_transaction => {}
            Connection::Sqlite(connection) => connection.close_on_drop(),
            Connection::Postgres(connection) => connection.close_on_drop(),
        }
    }
}

/// Limits the time of work that a library does on a connection.
pub async fn within<T, E: ToString>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Error> {
    timed(limit, async { Ok(work.await) }).await?.map_err(Error::new)
}
