//! The database, and the only place with SQL.

mod expiry;
mod file;
mod jobs;
mod models;
mod queue;
mod reads;
mod records;
#[cfg(test)]
mod tests;
mod writer;
mod writes;

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use sqlx::migrate::MigrateError;
use sqlx::sqlite::{
    SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous,
};

pub use self::jobs::{JobEnd, JobNews, JobRun, JobStatus, NewJob, Part, StoredJob};
pub use self::models::StoredModel;
pub use self::records::{Claim, Creation, Head, Leader, Origin, StoredGame, Table};
use self::writer::Writer;
pub use self::writes::{Write, Written};

const READERS: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(5);

/// The database failed. Whether a write took effect is unknown.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        Self(match error {
            MigrateError::VersionMissing(version) => {
                format!("it has schema version {version}, from a newer release than this one")
            }
            other => other.to_string(),
        })
    }
}

pub struct Store {
    readers: SqlitePool,
    writer: Writer,
    _lock: File,
}

impl Store {
    /// Opens a SQLite file, creating or migrating it as needed. Commits always outlive a crash of
    /// the process; with `fsync` they outlive a power cut too.
    pub async fn open(path: &Path, fsync: bool) -> Result<Self, Error> {
        let lock = file::claim(path).map_err(|error| Error(error.to_string()))?;
        let options = SqliteConnectOptions::new()
            .filename(path)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(if fsync { SqliteSynchronous::Full } else { SqliteSynchronous::Normal })
            .foreign_keys(true)
            .busy_timeout(PATIENCE);
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .acquire_timeout(PATIENCE)
                .test_before_acquire(false)
        };
        let connection = pool(1).connect_with(options.clone()).await?;
        sqlx::migrate!("migrations/sqlite").run(&connection).await?;
        queue::migrate(&connection).await?;
        let readers = pool(READERS).connect_lazy_with(options);
        Ok(Self { readers, writer: Writer::start(connection), _lock: lock })
    }

    /// Commits a write, in one transaction with any others that are waiting.
    pub async fn write(&self, write: Write) -> Result<Written, Error> {
        self.writer.commit(write).await
    }

    /// The secret of that name. On a new database, `fresh` becomes it.
    pub async fn secret(&self, name: &str, fresh: &[u8]) -> Result<Vec<u8>, Error> {
        let keep_or_set = "INSERT INTO secrets (name, value) VALUES (?, ?)
                           ON CONFLICT DO UPDATE SET value = value RETURNING value";
        let mut transaction = self.writer.begin().await?;
        let secret = sqlx::query_scalar(keep_or_set)
            .bind(name)
            .bind(fresh)
            .fetch_one(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(secret)
    }

    /// Waits for the connections to close, which folds the write-ahead log into the main file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.connection().close().await;
    }
}
