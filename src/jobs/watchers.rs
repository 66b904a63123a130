//! Follows jobs in the database, so that it does not matter where they run.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;
use uuid::Uuid;

use crate::live::Services;
use crate::store::StoredJob;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

type Sender = watch::Sender<Option<Arc<StoredJob>>>;

/// Polls each job once, however many watch it.
#[derive(Clone, Default)]
pub struct Watchers(Arc<Mutex<HashMap<Uuid, Sender>>>);

impl Watchers {
    /// It holds nothing until the first read, and closes when the job has ended or cannot be read.
    pub fn watch(
        &self,
        services: &Arc<Services>,
        id: Uuid,
    ) -> watch::Receiver<Option<Arc<StoredJob>>> {
        let mut senders = self.0.lock();
        let sender = senders.entry(id).or_insert_with(|| {
            let sender = Sender::default();
            services.until_shutdown(self.clone().poll(services.clone(), id, sender.clone()));
            sender
        });
        sender.subscribe()
    }

    async fn poll(self, services: Arc<Services>, id: Uuid, sender: Sender) {
        loop {
            let job = services.store.jobs.job(id).await.ok().flatten();
            let is_over = job.as_ref().is_none_or(|job| job.status.is_final());
            if job.is_some() && job.as_ref() != sender.borrow().as_deref() {
                sender.send_replace(job.map(Arc::new));
            }
            {
                let mut senders = self.0.lock();
                if is_over || sender.is_closed() {
                    return drop(senders.remove(&id));
                }
            }
            sleep(POLL_INTERVAL).await;
        }
    }
}
