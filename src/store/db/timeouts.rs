//! How long the database is waited for.
//!
//! PostgreSQL's own limits are a little shorter than the client's, so that it gives up first. A backend
//! that waits for a lock does not notice that its client has left, and would keep its connection.

use std::io;
use std::time::Duration;

use tokio::time::timeout;

pub const TIMEOUT: Duration = Duration::from_secs(5);
pub const SET_TIMEOUT: &str = "SET statement_timeout = '4500ms'";

/// For a statement that carries a file, or reads a whole table.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(120);
pub const SET_LONG_TIMEOUT: &str = "SET statement_timeout = '115s'";

/// For both kinds of statement.
pub const SET_LOCK_TIMEOUT: &str = "SET lock_timeout = '3s'";

/// A network can fall silent without closing anything.
pub async fn timed<T>(
    limit: Duration,
    work: impl Future<Output = sqlx::Result<T>>,
) -> sqlx::Result<T> {
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {limit:?}"));
    timeout(limit, work).await.map_err(late)?
}
