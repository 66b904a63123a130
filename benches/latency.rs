//! How promptly the server answers, idle and with every worker busy: `cargo bench --bench latency`.
//! It runs the real binary on loopback for about two minutes.

#[path = "../tests/black_box/harness/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod harness;

use std::time::{Duration, Instant};

use harness::{MIDGAME, Server};
use serde_json::{Value, json};

/// Prints the spread of the times that `trial` gives.
async fn measure(name: &str, trials: usize, mut trial: impl AsyncFnMut() -> Duration) {
    let mut times = Vec::new();
    for _ in 0..trials {
        times.push(trial().await.as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[(trials * percent).div_ceil(100) - 1];
    println!("{name:<24}{trials:>7}{:>10.2}{:>10.2}{:>10.2}", at(50), at(99), at(100));
}

async fn timed<T>(request: impl Future<Output = T>) -> Duration {
    let start = Instant::now();
    request.await;
    start.elapsed()
}

async fn measure_requests(server: &Server) {
    println!("{:<24}{:>7}{:>10}{:>10}{:>10}", "milliseconds", "trials", "median", "p99", "worst");
    measure("/healthz", 1000, async || timed(async { server.get("/healthz").await.ok() }).await)
        .await;

    let mut game = server.create(json!({})).await;
    let play = async || {
        if server.state(&game).await["over"] == true {
            game = server.create(json!({})).await;
        }
        let fields = json!({ "move": server.state(&game).await["legal_moves"][0] });
        timed(async { server.play(&game, fields).await.ok() }).await
    };
    measure("a move", 1000, play).await;

    let ask = async |query| timed(async { server.best_move(query).await.ok() }).await;
    measure("a default query", 500, async || ask(json!({ "board": MIDGAME })).await).await;
    for (time_ms, trials) in [(1, 500), (10, 300), (100, 100), (1000, 10)] {
        let query = json!({ "board": MIDGAME, "time_ms": time_ms });
        measure(&format!("time_ms = {time_ms}"), trials, async || ask(query.clone()).await).await;
    }
}

async fn measure_beside(server: &Server, fields: Value, stage: Option<&str>) {
    let job = server.submit(fields.clone()).await;
    let is_busy = |job: &Value| {
        stage.map_or(job["progress"].is_object(), |stage| job["progress"]["stage"] == stage)
    };
    server.job_when(&job, is_busy).await;
    for (game, query) in [
        ("2048", json!({ "board": MIDGAME })),
        ("blocks", json!({ "piece": "T", "queue": "IOSZL" })),
    ] {
        let path = format!("/v1/{game}/best-move");
        let ask = async || {
            tokio::time::sleep(Duration::from_millis(5)).await;
            timed(async { server.post(&path, query.clone()).await.ok() }).await
        };
        measure(&format!("{}: {game}", stage.or(fields["kind"].as_str()).unwrap()), 500, ask).await;
    }
    server.cancel(&job).await;
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let server = Server::with(&["--max-search-ms", "600000"]);
    println!("Idle");
    measure_requests(&server).await;

    let hogs = 4 * server.get("/readyz").await.ok()["workers"].as_u64().unwrap();
    let mut connections = Vec::new();
    for _ in 0..hogs {
        connections.push(server.endless_search().await);
    }
    server.until_searches(hogs).await;
    println!("\nWith {hogs} endless searches, four for each worker");
    measure_requests(&server).await;

    drop(connections);
    let hang_up = async || {
        server.until_searches(0).await;
        let connection = server.endless_search().await;
        server.until_searches(1).await;
        drop(connection);
        timed(async { while server.get("/readyz").await.ok()["running"] != 0 {} }).await
    };
    measure("hang-up to free worker", 100, hang_up).await;

    println!("\nDefault queries, 5 ms apart, while a job has every worker");
    for job in [
        json!({ "kind": "bench", "game": "2048", "games": 1000 }),
        json!({ "kind": "train", "game": "2048", "seconds": 10 }),
        json!({ "kind": "evolve", "game": "blocks" }),
        json!({ "kind": "balance", "game": "blocks" }),
    ] {
        measure_beside(&server, job, None).await;
    }
    let training =
        json!({ "kind": "train", "game": "2048", "seconds": 20, "max_bytes": 1_000_000 });
    measure_beside(&server, training, Some("packing")).await;
}
