//! A connection to either database, so that a statement which both understand is written once.
//! sqlx's own `Any` driver has no ids, and could not share a transaction with the job queue.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sqlx::error::BoxDynError;
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{
    Arguments, Encode, Executor, FromRow, Postgres, SqlSafeStr, SqlStr, Sqlite, SqlitePool, Type,
    query_as_with, query_with,
};
use tokio::time::timeout;

use super::error::is_damage;
use super::postgres::{RenewedPool, USUAL_TIMEOUT};
use crate::store::{Error, PATIENCE};

/// For a statement that carries a file, or reads a whole table.
const LONG_PATIENCE: Duration = Duration::from_secs(120);
/// The server's own limit is a little shorter than the client's. A lock is waited for no longer than usual.
const LENGTHEN_TIMEOUT: &str = "SET statement_timeout = '115s'";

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
            patience: PATIENCE,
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
    patience: Duration,
    has_failed: bool,
    is_in_transaction: bool,
    has_seen_damage: Arc<AtomicBool>,
}

impl DbConnection {
    pub fn patient(mut self) -> Self {
        self.patience = LONG_PATIENCE;
        self
    }

    /// The one of these that is for this database.
    pub fn pick<T>(&self, sqlite: T, postgres: T) -> T {
        match self.connection {
            Connection::Sqlite(_) => sqlite,
            Connection::Postgres(_) => postgres,
        }
    }

    pub fn sql(&mut self, sql: impl SqlSafeStr) -> Statement<'_> {
        Statement { connection: self, sql: sql.into_sql_str(), values: Ok(Values::default()) }
    }

    pub async fn begin(mut self) -> Result<Self, Error> {
        self.is_in_transaction = true;
        // In SQLite, a transaction that began as a read could not wait for another process's lock.
        let begin = self.pick("BEGIN IMMEDIATE", "BEGIN");
        self.sql(begin).run().await?;
        Ok(self)
    }

    pub async fn commit(mut self) -> Result<(), Error> {
        self.sql("COMMIT").run().await?;
        self.is_in_transaction = false;
        Ok(())
    }

    /// Gives how long to wait for the statement.
    async fn start_statement(&mut self) -> Result<Duration, Error> {
        if self.has_failed {
            return Err(Error::new("an earlier statement failed on this connection"));
        }
        if let (Connection::Postgres(own), LONG_PATIENCE) = (&mut self.connection, self.patience) {
            // If the caller is cancelled, the pool must not get the connection back like this.
            self.has_failed = true;
            timed(PATIENCE, own.execute(LENGTHEN_TIMEOUT)).await?;
        }
        Ok(self.patience)
    }

    async fn end_statement<T>(&mut self, outcome: sqlx::Result<T>) -> Result<T, Error> {
        self.has_failed = true;
        let value = outcome.inspect_err(|error| {
            self.has_seen_damage.fetch_or(is_damage(error), Ordering::Relaxed);
        })?;
        if let (Connection::Postgres(own), LONG_PATIENCE) = (&mut self.connection, self.patience) {
            timed(PATIENCE, own.execute(USUAL_TIMEOUT)).await?;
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

/// Only those of the link's database are filled.
#[derive(Default)]
struct Values {
    sqlite: SqliteArguments,
    postgres: PgArguments,
}

pub trait Record:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Record for T {}

#[must_use]
pub struct Statement<'a> {
    connection: &'a mut DbConnection,
    sql: SqlStr,
    values: Result<Values, BoxDynError>,
}

impl Statement<'_> {
    pub fn bind<'v, T>(mut self, value: T) -> Self
    where
        T: Encode<'v, Sqlite> + Type<Sqlite> + Encode<'v, Postgres> + Type<Postgres>,
    {
        if let Connection::Postgres(_) = self.connection.connection {
            return self.bind_postgres(value);
        }
        self.values = self.values.and_then(|mut all| all.sqlite.add(value).map(|()| all));
        self
    }

    /// For a value that only PostgreSQL has, such as an array.
    pub fn bind_postgres<'v>(mut self, value: impl Encode<'v, Postgres> + Type<Postgres>) -> Self {
        self.values = self.values.and_then(|mut all| all.postgres.add(value).map(|()| all));
        self
    }

    /// Gives how many rows it changed.
    pub async fn run(self) -> Result<u64, Error> {
        let Self { connection, sql, values } = self;
        let Values { sqlite, postgres } = values.map_err(Error::new)?;
        let timeout = connection.start_statement().await?;
        let changed = match &mut connection.connection {
            Connection::Sqlite(own) => {
                query_with(sql, sqlite).execute(&mut **own).await.map(|done| done.rows_affected())
            }
            Connection::Postgres(own) => {
                let done = timed(timeout, query_with(sql, postgres).execute(&mut **own));
                done.await.map(|done| done.rows_affected())
            }
        };
        connection.end_statement(changed).await
    }

    pub async fn all<T: Record>(self) -> Result<Vec<T>, Error> {
        let Self { connection, sql, values } = self;
        let Values { sqlite, postgres } = values.map_err(Error::new)?;
        let timeout = connection.start_statement().await?;
        let rows = match &mut connection.connection {
            Connection::Sqlite(own) => query_as_with(sql, sqlite).fetch_all(&mut **own).await,
            Connection::Postgres(own) => {
                timed(timeout, query_as_with(sql, postgres).fetch_all(&mut **own)).await
            }
        };
        connection.end_statement(rows).await
    }

    pub async fn optional<T: Record>(self) -> Result<Option<T>, Error> {
        Ok(self.all().await?.pop())
    }

    pub async fn one<T: Record>(self) -> Result<T, Error> {
        self.optional().await?.ok_or_else(|| sqlx::Error::RowNotFound.into())
    }
}

/// A network can fall silent without closing anything.
async fn timed<T>(limit: Duration, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {limit:?}"));
    timeout(limit, work).await.map_err(late)?
}

/// The same, for work that does not go through a [`Statement`].
pub async fn within<T, E: ToString>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Error> {
    timed(limit, async { Ok(work.await) }).await?.map_err(Error::new)
}
