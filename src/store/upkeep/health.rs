//! Whether the database can be read and written.

use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use crate::store::db::connection::DbPool;
use crate::store::db::error::Error;
use crate::store::db::pools::Db;
use crate::store::db::timeouts::TIMEOUT;

const VALID_FOR: Duration = Duration::from_secs(1);
/// After a scan that found damage, the next waits this many times as long as it took.
const SCAN_BACKOFF: u32 = 10;

/// The newest rows, and the root of each table.
const READ: &str = "
    SELECT (SELECT seq FROM games ORDER BY number DESC LIMIT 1),
           (SELECT page FROM log_pages ORDER BY game DESC, page DESC LIMIT 1),
           (SELECT created_ms FROM job_states LIMIT 1),
           (SELECT created_ms FROM models LIMIT 1)";

/// Adds a page to the write-ahead log, and changes nothing.
const WRITE_IN_SQLITE: &[&str] = &["PRAGMA user_version = 0"];
/// Makes a file grow, which on a full disk an update of a row might not need to.
const WRITE_IN_POSTGRES: &[&str] = &[
    "CREATE TEMPORARY TABLE IF NOT EXISTS probe (value integer) ON COMMIT DELETE ROWS",
    "INSERT INTO probe VALUES (0)",
];

/// Each gives `ok`, or else what is wrong, or fails.
const SCAN_IN_SQLITE: &str = "PRAGMA quick_check(1)";
const SCAN_IN_POSTGRES: &str = "
    SELECT 'ok', (SELECT max(seq) FROM games), (SELECT max(length(entries)) FROM log_pages),
           (SELECT max(created_ms) FROM job_states), (SELECT max(length(content)) FROM job_chunks),
           (SELECT max(length(content)) FROM model_chunks)";

#[derive(Clone, Copy)]
struct Verdict {
    is_healthy: bool,
    valid_until: Instant,
}

/// Checks only when asked, and at most once a second however many ask.
pub struct HealthCheck {
    db: Db,
    latest: Mutex<Option<Shared<BoxFuture<'static, Option<Verdict>>>>>,
}

impl HealthCheck {
    pub fn new(db: Db) -> Self {
        Self { db, latest: Mutex::default() }
    }

    /// The reason for a no is in the log.
    pub async fn is_healthy(&self) -> bool {
        let verdict = timeout(TIMEOUT, self.current()).await;
        verdict.ok().flatten().is_some_and(|verdict| verdict.is_healthy)
    }

    fn current(&self) -> Shared<BoxFuture<'static, Option<Verdict>>> {
        let mut latest = self.latest.lock();
        latest.take_if(|check| match check.clone().now_or_never() {
            Some(verdict) => verdict.is_none_or(|verdict| verdict.valid_until < Instant::now()),
            None => false,
        });
        // A task, so that it goes on when the client that asked leaves.
        let start = || tokio::spawn(check(self.db.clone())).map(Result::ok).boxed().shared();
        latest.get_or_insert_with(start).clone()
    }
}

/// Damage that any statement has met counts until a scan of the whole database finds none.
async fn check(db: Db) -> Verdict {
    let (Db { readers, groups, .. }, pools) = (&db, db.pools());
    let (mut outcome, mut valid_for) = (read_and_write(readers, groups).await, VALID_FOR);
    if outcome.is_ok() && pools.iter().any(|pool| pool.has_seen_damage.load(Ordering::Relaxed)) {
        let start = Instant::now();
        outcome = scan(readers).await;
        match outcome {
            Ok(()) => {
                pools.iter().for_each(|pool| pool.has_seen_damage.store(false, Ordering::Relaxed))
            }
            Err(_) => valid_for += start.elapsed() * SCAN_BACKOFF,
        }
    }
    if let Err(error) = &outcome {
        tracing::error!(%error, "the database is not ready");
    }
    Verdict { is_healthy: outcome.is_ok(), valid_until: Instant::now() + valid_for }
}

/// The write comes first, since it makes SQLite's readers drop the pages that they have cached.
async fn read_and_write(readers: &DbPool, writers: &DbPool) -> Result<(), Error> {
    let mut writer = writers.get().await?;
    for &statement in writer.pick(WRITE_IN_SQLITE, WRITE_IN_POSTGRES) {
        writer.sql(statement).run().await?;
    }
    drop(writer);
    readers.get().await?.sql(READ).run().await.map(drop)
}

async fn scan(readers: &DbPool) -> Result<(), Error> {
    let mut connection = readers.get().await?.with_long_timeout();
    let scan = connection.pick(SCAN_IN_SQLITE, SCAN_IN_POSTGRES);
    let (finding,): (String,) = connection.sql(scan).one().await?;
    if finding == "ok" { Ok(()) } else { Err(Error::new(finding)) }
}
