//! How long a dead node's bot games and jobs take to move on.

use std::time::Instant;

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Postgres, Server, eventually};

/// As many as a node runs by default.
const BOT_GAMES: u64 = 1000;

pub async fn measure() {
    let database = Postgres::fresh();
    let mut doomed = Server::on(&database.url(), &[]);
    for _ in 0..BOT_GAMES {
        doomed.create(json!({ "size": 8, "bot": "random", "pace_ms": 1000 })).await;
    }
    let mut jobs = Vec::new();
    for fields in [
        json!({ "kind": "evolve", "game": "blocks", "rules": "sz", "seconds": 3600 }),
        json!({ "kind": "bench", "game": "2048", "bot": "heuristic", "depth": 2, "games": 10_000 }),
    ] {
        let job = doomed.submit(fields).await;
        doomed.job_when(&job, |job| job["progress"]["done"].as_u64() > Some(0)).await;
        jobs.push(job);
    }
    let heir = Server::on(&database.url(), &[]);
    doomed.kill();

    let death = Instant::now();
    let games = eventually("every bot plays", async || {
        (heir.metric("tilewright_bot_games ").await == BOT_GAMES).then(|| death.elapsed())
    });
    let jobs = join_all(jobs.iter().map(async |job| {
        let left_at = heir.get(&job.path).await.ok()["progress"]["done"].as_u64();
        heir.job_when(job, |job| job["progress"]["done"].as_u64() > left_at).await;
        death.elapsed()
    }));
    let (games, jobs) = tokio::join!(games, jobs);
    println!("After kill -9, {BOT_GAMES} bot games moved on in {games:.1?}");
    println!("An evolve job and a bench job showed new progress in {jobs:.1?}");
}
