//! How much of the storage limit is in use.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use crate::store::db::connection::{Connection, DbConnection, DbPool};
use crate::store::db::error::Error;

const INTERVAL: Duration = Duration::from_secs(1);
/// After a scan of PostgreSQL's tables, the next waits this many times as long as it took.
const SCAN_BACKOFF: u32 = 30;

const SQLITE_USED_BYTES: &str = "
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size";

/// `pg_column_size` does not fetch a large value. Each constant allows for the rest of a row and its index entries.
const POSTGRES_LIVE_BYTES: &str = "
    SELECT coalesce(sum(bytes), 0) FROM (
        SELECT 700 + pg_column_size(opening) + pg_column_size(state) FROM games
        UNION ALL SELECT 400 FROM results
        UNION ALL SELECT 200 FROM players
        UNION ALL SELECT 300 + pg_column_size(opening) FROM challenges
        UNION ALL SELECT 400 FROM entries
        UNION ALL SELECT 100 + pg_column_size(entries) FROM log_pages
        UNION ALL SELECT 500 + pg_column_size(request) + coalesce(pg_column_size(checkpoint), 0) FROM job_states
        UNION ALL SELECT 150 + pg_column_size(content) FROM job_chunks
        UNION ALL SELECT 200 + pg_column_size(content) FROM model_chunks
    ) AS sizes (bytes)";

/// Measures in the background for as long as it lives.
pub struct StorageUsage {
    limit: u64,
    used: Arc<AtomicU64>,
    _task: AbortOnDropHandle<()>,
}

impl StorageUsage {
    pub async fn start(pool: DbPool, limit: u64) -> Self {
        let used = Arc::new(AtomicU64::new(0));
        let mut meter =
            Meter { pool, limit, used: used.clone(), reusable: 0, next_scan: Instant::now() };
        meter.update().await;
        let task = tokio::spawn(async move {
            loop {
                sleep(INTERVAL).await;
                meter.update().await;
            }
        });
        Self { limit, used, _task: AbortOnDropHandle::new(task) }
    }

    pub fn fullness(&self) -> f64 {
        self.used.load(Ordering::Relaxed) as f64 / self.limit as f64
    }
}

struct Meter {
    pool: DbPool,
    limit: u64,
    used: Arc<AtomicU64>,
    /// The bytes of PostgreSQL's files that held no rows at the last scan.
    reusable: i64,
    next_scan: Instant,
}

impl Meter {
    /// While the database is down, the last measurement stands.
    async fn update(&mut self) {
        match self.measure().await {
            Ok(bytes) => self.used.store(bytes.max(0) as u64, Ordering::Relaxed),
            Err(error) => tracing::debug!(%error, "the database could not be measured"),
        }
    }

    async fn measure(&mut self) -> Result<i64, Error> {
        let mut connection = self.pool.get().await?;
        match connection.connection {
            Connection::Sqlite(_) => Ok(connection.sql(SQLITE_USED_BYTES).one::<(i64,)>().await?.0),
            Connection::Postgres(_) => self.measure_postgres(connection).await,
        }
    }

    /// PostgreSQL's files do not shrink when rows are deleted, and only a scan tells what they hold.
    /// Far from the limit that does not matter, and their size will do.
    async fn measure_postgres(&mut self, mut connection: DbConnection) -> Result<i64, Error> {
        let size = connection.sql("SELECT pg_database_size(current_database())");
        let ((size,), start) = (size.one::<(i64,)>().await?, Instant::now());
        if size as u64 <= self.limit / 2 {
            self.reusable = 0;
        } else if start >= self.next_scan {
            let live =
                connection.with_long_timeout().sql(POSTGRES_LIVE_BYTES).one::<(i64,)>().await;
            self.next_scan = Instant::now() + start.elapsed() * SCAN_BACKOFF;
            self.reusable = size - live?.0;
        }
        Ok(size - self.reusable)
    }
}
