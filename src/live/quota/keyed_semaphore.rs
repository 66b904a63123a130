//! How much of something each client holds at once.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::live::Error;

pub struct KeyedSemaphore {
    most: usize,
    /// As a refusal names it.
    what: &'static str,
    by_client: Mutex<HashMap<IpAddr, usize>>,
}

/// Counted for as long as it lives.
pub struct KeyedPermit {
    holdings: Arc<KeyedSemaphore>,
    client: IpAddr,
    amount: usize,
}

impl KeyedSemaphore {
    pub fn new(most: usize, what: &'static str) -> Arc<Self> {
        Arc::new(Self { most, what, by_client: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>, client: IpAddr, amount: usize) -> Result<KeyedPermit, Error> {
        let mut held = KeyedPermit { holdings: self.clone(), client, amount: 0 };
        held.add(amount).map(|()| held)
    }
}

impl KeyedPermit {
    pub fn add(&mut self, amount: usize) -> Result<(), Error> {
        let mut by_client = self.holdings.by_client.lock();
        let total = by_client.entry(self.client).or_default();
        if *total + amount > self.holdings.most {
            return Err(Error::RateLimited(self.holdings.what));
        }
        (*total, self.amount) = (*total + amount, self.amount + amount);
        Ok(())
    }
}

impl Drop for KeyedPermit {
    fn drop(&mut self) {
        let mut by_client = self.holdings.by_client.lock();
        match by_client.get_mut(&self.client) {
            Some(total) if *total > self.amount => *total -= self.amount,
            _ => _ = by_client.remove(&self.client),
        }
    }
}
