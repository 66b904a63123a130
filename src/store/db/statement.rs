//! A statement that both databases understand, written once.
//! sqlx's own `Any` driver has no UUIDs, and could not share a transaction with the job queue.

use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{
    Arguments, Encode, FromRow, Postgres, SqlSafeStr, SqlStr, Sqlite, Type, query_as_with,
    query_with,
};

use super::connection::{Connection, DbConnection};
use super::error::Error;
use super::timeouts::timed;

impl DbConnection {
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

/// Only those of the connection's database are filled.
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
