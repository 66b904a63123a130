//! What one client may use of a server that it shares with others.

mod buffers;
mod client;
mod limiter;
mod metering;
mod token_bucket;

pub use self::buffers::{Buffers, Reservation};
pub use self::client::{ClientId, ClientLimits, ClientQuota};
pub use self::limiter::RateLimiter;
pub use self::metering::Turn;
