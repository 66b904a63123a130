//! Work that spectators share, and that runs for as long as any of them watches.

use std::collections::HashMap;
use std::future::pending;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::error::Error;
use super::quota::ClientQuota;
use super::services::Services;

pub struct Channel<T> {
    /// What it shows, once it has anything.
    pub showing: watch::Sender<Option<T>>,
    spectators: Mutex<Vec<Weak<ClientQuota>>>,
    opener: ClientQuota,
}

/// A spectator's place in a channel, which runs until its last one is dropped.
pub struct Subscription<T> {
    showing: watch::Receiver<Option<T>>,
    _quota: Arc<ClientQuota>,
}

impl<T: Clone> Subscription<T> {
    /// What the channel shows now, and then after each change. It is safe to cancel.
    pub async fn next(&mut self) -> T {
        while self.showing.changed().await.is_ok() {
            if let Some(shown) = self.showing.borrow_and_update().clone() {
                return shown;
            }
        }
        pending().await
    }
}

impl<T> Channel<T> {
    fn subscribe(&self, quota: &ClientQuota) -> Subscription<T> {
        let (mut spectators, _quota) = (self.spectators.lock(), Arc::new(quota.clone()));
        if spectators.len() == spectators.capacity() {
            spectators.retain(|own| own.strong_count() > 0);
        }
        spectators.push(Arc::downgrade(&_quota));
        let mut showing = self.showing.subscribe();
        showing.mark_changed();
        Subscription { showing, _quota }
    }

    /// A spectator who can pay, so that none can slow the channel for the others.
    pub fn payer(&self) -> ClientQuota {
        let can_pay = |own: &Arc<ClientQuota>| {
            own.background_delay().is_zero() && own.check_storage().is_ok()
        };
        let spectators = self.spectators.lock();
        let mut present = spectators.iter().filter_map(Weak::upgrade).peekable();
        let first = present.peek().cloned();
        present.find(can_pay).or(first).map_or_else(|| self.opener.clone(), |own| (*own).clone())
    }
}

pub struct Channels<Key, T>(Arc<Mutex<HashMap<Key, Arc<Channel<T>>>>>);

impl<Key: Clone + Eq + Hash + Send + Sync + 'static, T: Send + Sync + 'static> Channels<Key, T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// If nobody watches that channel yet, `open` gives the work that feeds it.
    pub fn subscribe<Work: Future<Output = ()> + Send + 'static>(
        &self,
        key: Key,
        (services, quota): (&Services, &ClientQuota),
        open: impl FnOnce(Arc<Channel<T>>) -> Result<Work, Error>,
    ) -> Result<Subscription<T>, Error> {
        let mut channels = self.0.lock();
        if let Some(channel) = channels.get(&key) {
            return Ok(channel.subscribe(quota));
        }
        let (showing, spectators) = (watch::Sender::new(None), Mutex::default());
        let channel = Arc::new(Channel { showing, spectators, opener: quota.clone() });
        let (work, all) = (open(channel.clone())?, Self(self.0.clone()));
        channels.insert(key.clone(), channel.clone());
        let subscription = channel.subscribe(quota);
        services.until_shutdown(async move {
            tokio::select! {
                () = async { work.await; pending().await } => {}
                () = all.close_when_unwatched(&key, &channel) => {}
            }
        });
        Ok(subscription)
    }

    async fn close_when_unwatched(&self, key: &Key, channel: &Channel<T>) {
        loop {
            channel.showing.closed().await;
            // Someone may have joined since; under the lock, nobody can.
            let mut channels = self.0.lock();
            if channel.showing.is_closed() {
                channels.remove(key);
                return;
            }
        }
    }
}
