//! A SQLite file: its settings, its migrations and its lock.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use apalis_sqlite::SqliteStorage;
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

use super::error::Error;
use super::timeouts::TIMEOUT;

const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(250);

pub async fn pool(path: &Path, size: u32, fsync: bool) -> Result<SqlitePool, Error> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(if fsync { SqliteSynchronous::Full } else { SqliteSynchronous::Normal })
        // On macOS, a plain fsync leaves the data in the drive's cache.
        .pragma("fullfsync", if fsync { "ON" } else { "OFF" })
        .pragma("checkpoint_fullfsync", "ON")
        // In pages. It is only a backstop for `checkpoint_often`.
        .pragma("wal_autocheckpoint", "10000")
        .foreign_keys(true)
        .statement_cache_capacity(200)
        .busy_timeout(TIMEOUT);
    // Connections stay open, since on a full disk no new one could be opened.
    let pool = SqlitePoolOptions::new()
        .max_connections(size)
        .idle_timeout(None)
        .max_lifetime(None)
        .acquire_timeout(TIMEOUT)
        .test_before_acquire(false);
    Ok(pool.connect_with(options).await?)
}

/// Copies the write-ahead log into the file, until the pool is closed. SQLite would do that in
/// whichever commit fills the log, and every move behind it would wait for megabytes to be synced.
pub async fn checkpoint_often(readers: SqlitePool) {
    while !readers.is_closed() {
        tokio::time::sleep(CHECKPOINT_INTERVAL).await;
        // Whatever makes this fail also fails a commit, which reports it.
        let _ = sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(&readers).await;
    }
}

pub async fn migrate(writer: &SqlitePool) -> Result<(), Error> {
    sqlx::migrate!("migrations/sqlite").run(writer).await?;
    // `SqliteStorage::setup` would turn `synchronous` off, and record its migrations among ours.
    let mut queue_migrations = SqliteStorage::migrations();
    queue_migrations.dangerous_set_table_name("_queue_migrations");
    Ok(queue_migrations.run(writer).await?)
}

/// Makes the file if need be, and gives a lock that keeps other servers out while it is open.
/// A server caches the file's games, so a second one would serve stale copies.
pub fn create_and_lock(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut private = OpenOptions::new();
    // Windows cannot lock a file that is open only for appending.
    private.read(true).write(true).create(true).truncate(false);
    // It holds seeds and the tokens' secret. SQLite gives its side files the same mode.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    let is_new = private.open(path)?.metadata()?.len() == 0;
    let path = fs::canonicalize(path)?;
    if is_new {
        // Its folders may be new too. Like SQLite, go on where a folder cannot be synced.
        path.ancestors().for_each(|entry| _ = sync_folder_of(entry));
    }

    // A file of its own, since SQLite locks the database itself.
    let lock = private.open(path.with_added_extension("lock"))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another server is using it; give this one its own --database"))
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Makes a new file's name outlive a power cut. Only Unix can open a folder to do so.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
        _ => Ok(()),
    }
}
