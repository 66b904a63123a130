//! Deletes old games, jobs and models, at the start and then now and again.

use std::sync::Arc;
use std::time::Duration;

use super::{Services, now_ms};

const INTERVAL: Duration = Duration::from_secs(3600);
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

impl Services {
    /// With SQLite, a game that is in memory may still be read for a while, but its next change finds it gone.
    pub async fn expire_after(self: Arc<Self>, days: u64) {
        loop {
            match self.store.expire(now_ms() - days as i64 * DAY_MS).await {
                Ok([0, 0, 0]) => {}
                Ok([games, jobs, models]) => tracing::info!(games, jobs, models, "expired"),
                Err(error) => tracing::warn!(%error, "old games could not be deleted this time"),
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }
}
