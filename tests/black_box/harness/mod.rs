//! Starts the binary and talks to it.

mod challenges;
mod client;
mod jobs;
mod limits;
mod ordeals;
mod players;
mod postgres;
mod relay;
mod server;
mod socket;

use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

pub use client::{Game, Reply, column};
pub use jobs::Job;
pub use limits::{KEY, exhaust, until_closed};
pub use ordeals::race;
pub use players::Player;
pub use postgres::Postgres;
pub use relay::{Line, Relay};
pub use server::{Server, Worker, tilewright};
pub use socket::Socket;

pub const MIDGAME: &str = "512,256,64,8/4,32,16,2/0,4,2,0/0,0,2,0";

/// Only turns a hang into a failure. No test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(120);
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// Asks again and again until `probe` has an answer. It asks less and less often, since a server
/// answers requests before it searches, and so each one delays the work that is awaited.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let asking = async {
        let since = Instant::now();
        loop {
            match probe().await {
                Some(answer) => return answer,
                None => sleep((since.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await,
            }
        }
    };
    timeout(PATIENCE, asking).await.unwrap_or_else(|_| panic!("gave up waiting until {what}"))
}

/// Sends a signal, such as `TERM`, to a process that the test started.
#[cfg(unix)]
pub fn signal(process: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
