//! Starts the binary and talks to it.

mod client;
mod jobs;
mod ordeals;
mod postgres;
mod relay;
mod server;
mod socket;

use std::time::Duration;

pub use client::{Game, Reply};
pub use jobs::Job;
pub use ordeals::race;
pub use postgres::Postgres;
pub use relay::{Line, Relay};
pub use server::{Server, Worker, tilewright};
pub use socket::Socket;

pub const MIDGAME: &str = "512,256,64,8/4,32,16,2/0,4,2,0/0,0,2,0";

/// Only turns a hang into a failure. No test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Asks again and again until `probe` has an answer.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let asking = async {
        loop {
            match probe().await {
                Some(answer) => return answer,
                None => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, asking)
        .await
        .unwrap_or_else(|_| panic!("gave up waiting until {what}"))
}

/// Sends a signal, such as `TERM`, to a process that the test started.
#[cfg(unix)]
pub fn signal(process: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
