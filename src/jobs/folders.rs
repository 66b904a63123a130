//! The folders in which jobs keep what is too large for the database.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::sleep;
use uuid::Uuid;

use super::Jobs;

const TIDY_INTERVAL: Duration = Duration::from_secs(600);

impl Jobs {
    pub(super) fn folder_of(&self, id: Uuid) -> PathBuf {
        self.folder.join(id.to_string())
    }

    pub(super) async fn remove_folder(&self, id: Uuid) {
        let folder = self.folder_of(id);
        // Most jobs never make one.
        let _ = spawn_blocking(|| fs::remove_dir_all(folder)).await;
    }

    /// Removes those of jobs that have ended on another node, or just before a crash.
    pub(super) async fn tidy_folders(self: Arc<Self>) {
        loop {
            let folder = self.folder.clone();
            let ids = spawn_blocking(|| {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                entries
                    .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
                    .collect::<Vec<Uuid>>()
            });
            for id in ids.await.unwrap_or_default() {
                // Another database's jobs may share the folder, so one that is unknown stays.
                if self
                    .services
                    .store
                    .jobs
                    .job(id)
                    .await
                    .is_ok_and(|job| job.is_some_and(|job| job.status.is_final()))
                {
                    self.remove_folder(id).await;
                }
            }
            sleep(TIDY_INTERVAL).await;
        }
    }
}
