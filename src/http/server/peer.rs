//! Counts open connections, in all and for each client.

use std::net::IpAddr;
use std::sync::Arc;

use metrics::gauge;
use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;

use crate::http::middleware::policy::Policy;
use crate::http::middleware::proxies::subscriber;
use crate::http::problem::{Code, Problem};
use crate::live::{ClientQuota, Services};

/// So many connections beyond the limits are told why, if they ask at once. Any more are dropped.
const MOST_REFUSALS: usize = 256;

#[derive(Default)]
pub struct ConnectionCounts {
    admitted: usize,
    refused: usize,
}

#[derive(Clone, Copy)]
enum Admission {
    Admitted,
    ServerIsFull,
    ClientHasTooMany,
}

/// The far end of a connection, counted for as long as this lives.
pub struct Peer {
    pub address: IpAddr,
    /// Without a limit if the peer is a trusted proxy.
    pub quota: ClientQuota,
    admission: Admission,
    counts_of_all: Arc<Mutex<ConnectionCounts>>,
    _clients_own: Option<OwnedSemaphorePermit>,
}

impl Peer {
    pub fn new(
        address: IpAddr,
        (policy, services): (&Policy, &Services),
        counts_of_all: &Arc<Mutex<ConnectionCounts>>,
    ) -> Option<Self> {
        let is_limited = policy.is_public && !policy.proxies.contains(address);
        let quota = services.quota_of(is_limited.then(|| subscriber(address)));
        let held = quota.hold_connection();
        let mut counts = counts_of_all.lock();
        let (admission, _clients_own) = match held {
            _ if counts.admitted >= policy.max_connections => (Admission::ServerIsFull, None),
            Ok(held) => (Admission::Admitted, held),
            Err(_) => (Admission::ClientHasTooMany, None),
        };
        match admission {
            Admission::Admitted => {
                counts.admitted += 1;
                gauge!("tilewright_connections").set(counts.admitted as f64);
            }
            _ if counts.refused >= MOST_REFUSALS => return None,
            _ => counts.refused += 1,
        }
        Some(Self { address, quota, admission, counts_of_all: counts_of_all.clone(), _clients_own })
    }

    pub fn check(&self) -> Result<(), Problem> {
        match self.admission {
            Admission::Admitted => Ok(()),
            Admission::ServerIsFull => {
                Err(Problem::new(Code::Overloaded, "too many connections are open"))
            }
            Admission::ClientHasTooMany => {
                Err(Problem::new(Code::RateLimited, "you have too many connections open"))
            }
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let mut counts = self.counts_of_all.lock();
        let Admission::Admitted = self.admission else { return counts.refused -= 1 };
        counts.admitted -= 1;
        gauge!("tilewright_connections").set(counts.admitted as f64);
    }
}
