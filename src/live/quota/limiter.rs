//! The quotas of all clients.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::client::{BURST, Client, ClientId, ClientLimits, ClientQuota};

pub struct RateLimiter {
    limits: ClientLimits,
    clients: Mutex<HashMap<ClientId, Arc<Client>>>,
}

impl RateLimiter {
    pub fn new(limits: ClientLimits) -> Self {
        Self { limits, clients: Mutex::default() }
    }

    /// With no id, there is no limit.
    pub fn quota(&self, id: Option<ClientId>) -> ClientQuota {
        ClientQuota(id.map(|id| {
            let new = || Arc::new(Client::new(id, &self.limits));
            self.clients.lock().entry(id).or_insert_with(new).clone()
        }))
    }

    pub async fn forget_idle_clients(self: Arc<Self>) {
        loop {
            tokio::time::sleep(BURST).await;
            self.clients.lock().retain(|_, own| Arc::strong_count(own) > 1 || !own.is_idle());
        }
    }
}
