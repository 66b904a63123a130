//! `tilewright serve`, and the commands that go with it.

mod backup;
mod database;
mod health;
mod logging;
mod node;
mod security;
mod server;
mod system;
mod worker;

pub use self::backup::Backup;
pub use self::health::Health;
pub use self::server::Serve;
pub use self::worker::Worker;
