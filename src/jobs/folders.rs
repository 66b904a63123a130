//! The folders in which jobs keep what is too large for the database.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::sleep;
use uuid::Uuid;

use crate::live::Services;

const SWEEP_INTERVAL: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Folders(pub PathBuf);

impl Folders {
    pub fn of(&self, job: Uuid) -> PathBuf {
        self.0.join(job.to_string())
    }

    pub async fn remove(&self, job: Uuid) {
        let folder = self.of(job);
        // Most jobs never make one.
        let _ = spawn_blocking(|| fs::remove_dir_all(folder)).await;
    }

    /// Removes those of jobs that have ended on another node, or just before a crash.
    pub async fn sweep(self, services: Arc<Services>) {
        loop {
            let root = self.0.clone();
            let ids = spawn_blocking(|| -> Vec<Uuid> {
                let entries = fs::read_dir(root).into_iter().flatten().flatten();
                entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
            });
            for id in ids.await.unwrap_or_default() {
                // Another database's jobs may share the folder, so one that is unknown stays.
                if matches!(services.store.jobs.job(id).await, Ok(Some(job)) if job.status.is_final())
                {
                    self.remove(id).await;
                }
            }
            sleep(SWEEP_INTERVAL).await;
        }
    }
}
