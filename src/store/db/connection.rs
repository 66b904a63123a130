//! A connection to either database, so that a statement which both understand is written once.
//! sqlx's own `Any` driver has no ids, and could not share a transaction with the job queue.

use std::sync::Arc;
use std::time::Duration;

use sqlx::error::BoxDynError;
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{
    Arguments, Encode, FromRow, Postgres, SqlSafeStr, SqlStr, Sqlite, SqlitePool, Type,
    query_as_with, query_with,
};
use tokio::time::timeout;

use super::postgres::RenewedPool;
use crate::store::{Error, PATIENCE};

/// For a statement that carries a file, or reads a whole table.
const LONG_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub enum DbPool {
    Sqlite(SqlitePool),
    Postgres(Arc<RenewedPool>),
}

impl DbPool {
    pub async fn get(&self) -> Result<DbConnection, Error> {
        let connection = match self {
            Self::Sqlite(pool) => Connection::Sqlite(pool.acquire().await?),
            Self::Postgres(pool) => Connection::Postgres(pool.current()?.acquire().await?),
        };
        Ok(DbConnection {
            connection,
            patience: PATIENCE,
            has_failed: false,
            is_in_transaction: false,
        })
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => {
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
        let changed = match &mut connection.connection {
            Connection::Sqlite(own) => {
                let done = query_with(sql, sqlite).execute(&mut **own).await;
                done.map(|done| done.rows_affected()).map_err(Error::from)
            }
            Connection::Postgres(own) => {
                let done =
                    within(connection.patience, query_with(sql, postgres).execute(&mut **own));
                done.await.map(|done| done.rows_affected())
            }
        };
        changed.inspect_err(|_| connection.has_failed = true)
    }

    pub async fn all<T: Record>(self) -> Result<Vec<T>, Error> {
        let Self { connection, sql, values } = self;
        let Values { sqlite, postgres } = values.map_err(Error::new)?;
        let rows = match &mut connection.connection {
            Connection::Sqlite(own) => {
                query_as_with(sql, sqlite).fetch_all(&mut **own).await.map_err(Error::from)
            }
            Connection::Postgres(own) => {
                within(connection.patience, query_as_with(sql, postgres).fetch_all(&mut **own))
                    .await
            }
        };
        rows.inspect_err(|_| connection.has_failed = true)
    }

    pub async fn optional<T: Record>(self) -> Result<Option<T>, Error> {
        Ok(self.all().await?.pop())
    }

    pub async fn one<T: Record>(self) -> Result<T, Error> {
        self.optional().await?.ok_or_else(|| sqlx::Error::RowNotFound.into())
    }
}

/// A network can fall silent without closing anything.
pub async fn within<T, E: ToString>(
    patience: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Error> {
    let late = |_| Error::new(format!("the database did not answer within {patience:?}"));
    timeout(patience, work).await.map_err(late)?.map_err(Error::new)
}
