//! Wakes the tasks that follow a stored thing when it may have changed.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;
use uuid::Uuid;

/// Notifications are lost while a listener reconnects, so a follower also polls this often.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// By the id of what they follow.
#[derive(Default)]
pub struct Followers(Mutex<HashMap<Uuid, watch::Sender<()>>>);

pub struct Changes(watch::Receiver<()>);

impl Changes {
    pub async fn next(&mut self) {
        let _ = timeout(POLL_INTERVAL, self.0.changed()).await;
    }
}

impl Followers {
    pub fn follow(&self, id: Uuid) -> Changes {
        let mut followers = self.0.lock();
        if followers.len() == followers.capacity() {
            followers.retain(|_, own| !own.is_closed());
        }
        Changes(followers.entry(id).or_default().subscribe())
    }

    pub fn wake(&self, ids: impl IntoIterator<Item = Uuid>) {
        let followers = self.0.lock();
        ids.into_iter().filter_map(|id| followers.get(&id)).for_each(|own| own.send_replace(()));
    }
}
