//! What one client may use of a server that it shares with strangers.

mod client;
mod keyed_semaphore;

pub use self::client::{ClientQuota, RateLimiter};
pub use self::keyed_semaphore::{KeyedPermit, KeyedSemaphore};
