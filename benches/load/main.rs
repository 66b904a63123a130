//! The real binary under bounded load, on loopback and on Linux: `cargo bench --bench load [PART...]`.
//! The parts are `rates`, `spectators`, `race`, `games`, `abuse`, `crashes` and `takeover`. The last needs
//! `.ci/with-postgres`, under which `rates`, `race` and `crashes` run on PostgreSQL too. `spectators`
//! and `race` need `ulimit -n 11000`.

mod abuse;
mod abusers;
mod caller;
mod crashes;
mod frames;
mod games;
#[path = "../../tests/black_box/harness/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod harness;
mod race;
mod rates;
mod spectators;
mod takeover;
mod usage;

use harness::{Postgres, Server};

const CONNECTIONS: usize = 64;
const PARTS: [&str; 7] = ["rates", "spectators", "race", "games", "abuse", "crashes", "takeover"];

fn has_postgres() -> bool {
    std::env::var_os("TEST_POSTGRES").is_some()
}

/// Runs `measure` on a fresh server for each way of storing games.
async fn on_each_store(mut measure: impl AsyncFnMut(&str, Server)) {
    measure("SQLite", Server::start()).await;
    if has_postgres() {
        let postgres = Postgres::fresh();
        measure("PostgreSQL", Server::on(&postgres.url(), &[])).await;
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Some(unknown) = asked.iter().find(|part| !PARTS.contains(&part.as_str())) {
        eprintln!("{unknown:?} is none of {}", PARTS.join(", "));
        std::process::exit(2);
    }
    let is_asked = |part: &str| asked.is_empty() || asked.iter().any(|own| own == part);
    if is_asked("rates") {
        on_each_store(rates::measure).await;
        rates::measure("SQLite, --fsync=false", Server::with(&["--fsync=false"])).await;
    }
    if is_asked("spectators") {
        spectators::measure().await;
    }
    if is_asked("race") {
        race::measure(has_postgres()).await;
    }
    if is_asked("games") {
        games::measure().await;
    }
    if is_asked("abuse") {
        abuse::measure().await;
    }
    if is_asked("crashes") {
        on_each_store(crashes::measure).await;
    }
    match is_asked("takeover") {
        true if has_postgres() => takeover::measure().await,
        true => eprintln!("takeover was left out: it needs .ci/with-postgres"),
        false => {}
    }
}
