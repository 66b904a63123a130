//! Jobs: each kind, cancellation, restarts, and what is refused.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};

use crate::commands::{json_of, run};
use crate::harness::{Job, Reply, Server};

fn endless() -> Value {
    json!({ "kind": "evolve", "game": "blocks", "rules": "sz", "rounds": 1_000_000_000 })
}

fn has_done(least: u64) -> impl Fn(&Value) -> bool {
    move |job| job["progress"]["done"].as_u64() >= Some(least)
}

/// Kills the server when the job has done that much, and checks that it has lost none of it.
async fn crash_during(server: &mut Server, job: &Job, least: u64) {
    let before = server.job_when(job, has_done(least)).await;
    assert_eq!(before["status"], "running");
    server.crash_and_restart();
    let (mut socket, done) =
        (server.socket(&format!("{}/stream", job.path)).await, &before["progress"]["done"]);
    loop {
        let frame = socket.frame().await;
        assert!(frame["job"]["progress"]["done"].as_u64() >= done.as_u64(), "{frame}");
        if frame["type"] == "over" {
            return assert_eq!(socket.close_code().await, 1000);
        }
    }
}

#[tokio::test]
async fn an_evolution_outlives_a_crash_and_equals_the_commands() {
    let (mut server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let job = server
        .submit(
            json!({ "kind": "evolve", "game": "blocks", "rules": "sz", "rounds": 16, "seed": "5" }),
        )
        .await;
    crash_during(&mut server, &job, 2).await;
    let (result, player) = (server.result(&job).await, server.file(&job, "player.txt").await);
    let out = folder.path().join("player");
    json_of(run(
        &format!("evolve blocks --rules sz --rounds 16 --seed 5 --json --out '{}'", out.display()),
        b"",
    ));
    assert_eq!(player, fs::read(out).unwrap());

    let query = json!({ "piece": "S", "model": result["model"] });
    assert_eq!(server.post("/v1/blocks/best-move", query).await.ok()["bot"], "patterns");
    assert_eq!(Server::start().upload("blocks", player).await, result["model"]);
}

#[tokio::test]
async fn a_benchmark_outlives_a_crash_and_equals_the_commands() {
    let (mut server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let fields = json!({ "kind": "bench", "game": "blocks", "games": 60, "max_pieces": 25, "replays": true });
    let job = server.submit(fields).await;
    crash_during(&mut server, &job, 3).await;
    let out = folder.path().join("replays");
    let own = json_of(run(
        &format!("bench blocks --games 60 --max-pieces 25 --json --out '{}'", out.display()),
        b"",
    ));
    let result = server.result(&job).await;
    for field in ["games", "mean_score", "ci95", "mean_lines", "moves", "rules"] {
        assert_eq!(result[field], own[field], "{field}");
    }
    assert!(server.file(&job, "replays.jsonl").await == fs::read(out).unwrap());
    server.get(&format!("{}/files/.items", job.path)).await.problem(
        404,
        "not_found",
        "it has replays.jsonl",
    );
}

#[tokio::test]
async fn a_benchmark_of_more_games_than_may_be_unsaved_keeps_each_once() {
    let server = Server::start();
    let fields = json!({ "kind": "bench", "game": "2048", "bot": "random", "games": 10_000, "max_moves": 1, "replays": true });
    let job = server.submit(fields).await;
    server.result(&job).await;
    let replays = String::from_utf8(server.file(&job, "replays.jsonl").await).unwrap();
    assert_eq!(replays.lines().count(), 10_000);
}

#[tokio::test]
async fn training_resumes_from_its_file_and_gives_a_model() {
    let mut server = Server::start();
    // A checkpoint is due after two seconds. A busy machine may pass that by several more.
    let job = server
        .submit(json!({ "kind": "train", "game": "2048", "seconds": 10, "max_bytes": 1_000_000 }))
        .await;
    let before = server.job_when(&job, has_done(2)).await;
    server.crash_and_restart();
    let result = server.result(&job).await;
    assert_eq!(result["curve"][0], before["progress"]["curve"][0]);
    assert_eq!(result["moves"], result["total_moves"]);
    let query = json!({ "board": "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0", "depth": 1 });
    let mut with_model = query.clone();
    with_model["model"] = server.upload("2048", server.file(&job, "model.bin").await).await;
    assert_eq!(with_model["model"], result["model"]);
    assert_ne!(
        server.best_move(with_model).await.ok()["moves"],
        server.best_move(query).await.ok()["moves"]
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_shutdown_saves_training_that_had_no_checkpoint_yet() {
    // A shutdown waits at least as long as a search may take, and a debug build writes slowly.
    let mut server = Server::with(&["--workers", "2", "--max-search-ms", "3600000"]);
    let job = server
        .submit(
            json!({ "kind": "train", "game": "2048", "seconds": 20_000, "max_bytes": 1_000_000 }),
        )
        .await;
    server.job_when(&job, |job| job["progress"]["stage"] == "training").await;
    server.until_searches(2).await;
    server.shut_down();
    let path = server.database();
    let mut database = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    let stored = sqlx::query_as("SELECT status, checkpoint FROM job_states");
    let (status, checkpoint): (String, Vec<u8>) = stored.fetch_one(&mut database).await.unwrap();
    let moves = serde_json::from_slice::<Value>(&checkpoint).unwrap()["moves"].as_u64();
    assert!(status == "running" && moves > Some(0));

    // Had it started again, it would have no model to give.
    server.crash_and_restart();
    assert!(server.cancel(&job).await["result"]["total_moves"].as_u64() >= moves);
}

#[cfg(unix)]
#[tokio::test]
async fn shutdowns_do_not_count_as_crashes() {
    let mut server = Server::start();
    // Its one game never ends, so it saves nothing.
    let fields = json!({ "kind": "bench", "game": "2048", "size": 8, "depth": 64, "games": 1 });
    let job = server.submit(fields).await;
    for _ in 0..12 {
        server.until_searches(1).await;
        server.shut_down();
        server.crash_and_restart();
    }
    assert_eq!(server.get(&job.path).await.ok()["status"], "running");
    assert_eq!(server.cancel(&job).await["status"], "cancelled");
}

#[tokio::test]
async fn a_cancelled_job_keeps_its_best_and_lets_the_next_start() {
    let server = Server::with(&["--jobs-at-once", "1", "--max-jobs", "3", "--workers", "1"]);
    let running = server.submit(endless()).await;
    server.job_when(&running, has_done(1)).await;
    let queued = server.submit(endless()).await;
    let rules = json!({ "preset": "research", "scoring": { "per_piece": 100 } });
    let next = server.submit(json!({ "kind": "balance", "game": "blocks", "rules": rules, "max_pieces": 30, "seconds": 999 })).await;
    server.post("/v1/jobs", endless()).await.problem(503, "overloaded", "too many jobs");
    // The only worker is the job's, and yet it is there for a query.
    assert_eq!(
        server.post("/v1/blocks/best-move", json!({ "piece": "T", "queue": "IO" })).await.ok()["complete"],
        true
    );

    let delete = || server.request(Method::DELETE, &running.path);
    Reply::to(delete()).await.problem(401, "missing_token", "the job's token");
    Reply::to(delete().bearer_auth(&queued.token)).await.problem(403, "wrong_token", "job's");
    let unstarted = server.cancel(&queued).await;
    assert_eq!(
        json!([unstarted["status"], unstarted["progress"], unstarted["result"]]),
        json!(["cancelled", null, null])
    );
    let stopped = server.cancel(&running).await;
    assert_eq!(
        json!([stopped["status"], stopped["result"]["files"]]),
        json!(["cancelled", ["player.txt"]])
    );
    assert_eq!(server.cancel(&running).await, stopped);

    server.job_when(&next, |job| job["progress"]["stage"] == "searching").await;
    assert_eq!(server.cancel(&next).await["result"]["verdict"], "exploitable");
    let page = server.get(&format!("{}/files/report.html", next.path)).await;
    assert!(page.headers["content-security-policy"].to_str().unwrap().contains("sandbox"));
    let replay = server
        .request(Method::POST, "/v1/blocks/replays")
        .body(server.file(&next, "replay-1.json").await);
    Reply::to(replay).await.game();
    server.until_searches(0).await;
}

#[tokio::test]
async fn a_job_that_a_crash_left_waiting_for_its_turn_is_cancelled_with_its_best() {
    let mut server = Server::with(&["--jobs-at-once", "2"]);
    let jobs = [server.submit(endless()).await, server.submit(endless()).await];
    for job in &jobs {
        server.job_when(job, has_done(1)).await;
    }
    server.crash_and_restart_with(&["--jobs-at-once", "1"]);
    // The first has the only place, and keeps it.
    let ended = server.cancel(&jobs[1]).await;
    assert_eq!(
        json!([ended["status"], ended["result"]["files"]]),
        json!(["cancelled", ["player.txt"]])
    );
    assert_eq!(server.get(&jobs[0].path).await.ok()["status"], "running");
}

#[tokio::test]
async fn a_waiting_job_that_could_no_longer_run_is_cancelled_and_not_failed() {
    let mut server = Server::with(&["--jobs-at-once", "2"]);
    server.submit(endless()).await;
    let job = server.submit(json!({ "kind": "evolve", "game": "blocks", "seconds": 2000 })).await;
    server.job_when(&job, |job| job["status"] == "running").await;
    server.crash_and_restart_with(&["--jobs-at-once", "1", "--max-job-seconds", "1000"]);
    assert_eq!(server.cancel(&job).await["status"], "cancelled");
}

#[tokio::test]
async fn a_job_that_waits_for_room_for_its_model_ends_as_cancelled() {
    let server = Server::with(&["--jobs-at-once", "1", "--max-model-mb", "1"]);
    let upload = |weight| {
        server.upload("blocks", format!("tilewright blocks-patterns 1\n+{weight} #/.\nend\n"))
    };
    let first = server.submit(json!({ "kind": "bench", "game": "2048", "games": 100_000 })).await;
    let job =
        server.submit(json!({ "kind": "bench", "game": "blocks", "model": upload(5).await })).await;
    // Four players fill a MiB, and their games keep them there.
    for weight in 1..=4 {
        let fields = json!({ "model": upload(weight).await, "pace_ms": 3_600_000 });
        server.post("/v1/blocks/games", fields).await.game();
    }
    server.cancel(&first).await;
    server.job_when(&job, |job| job["status"] == "running").await;
    let ended = server.cancel(&job).await;
    assert_eq!(
        json!([ended["status"], ended["result"], ended["error"]]),
        json!(["cancelled", null, null])
    );
}

#[tokio::test]
async fn the_server_ends_a_job_that_outlasts_its_limit() {
    let server = Server::with(&["--max-job-seconds", "1"]);
    let job =
        server.job_when(&server.submit(endless()).await, |job| job["status"] == "cancelled").await;
    assert!(
        job["error"].as_str().unwrap().contains("limit of 1 s")
            && job["result"]["model"].is_string()
    );
}

#[tokio::test]
async fn the_server_ends_a_job_that_fills_its_database_and_keeps_what_it_made() {
    let server = Server::with(&["--max-storage-mb", "1"]);
    let fields = json!({ "kind": "bench", "game": "2048", "bot": "random", "games": 100_000, "replays": true });
    let job = server.submit(fields).await;
    let ended = server.job_when(&job, |job| job["result"].is_object()).await;
    assert_eq!(ended["status"], "cancelled");
    assert!(ended["error"].as_str().unwrap().contains("--max-storage-mb"));
    let replays = String::from_utf8(server.file(&job, "replays.jsonl").await).unwrap();
    assert_eq!(ended["result"]["games"], replays.lines().count());
}

#[tokio::test]
async fn the_servers_time_limit_ends_each_search_of_a_job() {
    let server = Server::with(&["--max-search-ms", "20"]);
    let fields =
        json!({ "kind": "bench", "game": "blocks", "depth": 64, "games": 1, "max_pieces": 3 });
    assert_eq!(server.result(&server.submit(fields).await).await["moves"], 3);
}

/// Queues the review of a random game on a board so large that it lasts that many moves.
async fn review_of_moves(server: &Server, moves: u64) -> Job {
    let fields = json!({ "kind": "bench", "game": "2048", "size": 8, "bot": "random", "games": 1, "max_moves": moves, "replays": true });
    let bench = server.submit(fields).await;
    server.result(&bench).await;
    let replay = server.file(&bench, "replays.jsonl").await;
    let game =
        Reply::to(server.request(Method::POST, "/v1/2048/replays").body(replay)).await.game();
    let id = &server.state(&game).await["id"];
    server.submit(json!({ "kind": "review", "game": "2048", "game_id": id, "depth": 1 })).await
}

#[tokio::test]
async fn a_result_too_large_for_a_frame_is_left_out_of_it_and_can_be_fetched() {
    let server = Server::start();
    for (moves, is_omitted) in [(10, false), (2_000, true)] {
        let job = review_of_moves(&server, moves).await;
        let result = server.result(&job).await;
        let numbers = result["moves"].as_array().unwrap().iter().map(|own| own["number"].as_u64());
        assert!(numbers.eq((1..=moves).map(Some)));
        let whole: Value = serde_json::from_slice(&server.download(&job.path).await).unwrap();
        let fields: Vec<_> = whole.as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(
            fields.join(" "),
            "id kind game status request progress result error created_at"
        );

        let mut socket = server.socket(&format!("{}/stream", job.path)).await;
        for kind in ["snapshot", "over"] {
            let frame = socket.frame().await;
            assert_eq!(frame["type"], kind);
            assert_eq!(frame["result_omitted"] == true, is_omitted);
            assert!(frame["job"]["result"] == *if is_omitted { &Value::Null } else { &result });
        }
        assert_eq!(socket.close_code().await, 1000);
    }
}

#[tokio::test]
async fn a_bad_job_is_refused_before_it_is_queued() {
    let server = Server::with(&["--max-jobs", "1", "--workers", "2"]);
    for (fields, code, words) in [
        (json!({}), "invalid_request", "missing field `kind`"),
        (json!({ "kind": "solve", "game": "2048" }), "invalid_request", "unknown variant `solve`"),
        (json!({ "kind": "evolve", "game": "2048" }), "invalid_request", "only for blocks"),
        (
            json!({ "kind": "evolve", "game": "blocks", "out": "player.txt" }),
            "invalid_request",
            "unknown field \"out\"",
        ),
        (
            json!({ "kind": "evolve", "game": "blocks", "rules": "rules.toml" }),
            "invalid_rules",
            "not one of the presets",
        ),
        (
            json!({ "kind": "evolve", "game": "blocks", "seconds": 1, "rounds": 1 }),
            "invalid_request",
            "not both",
        ),
        (
            json!({ "kind": "evolve", "game": "blocks", "threads": 3 }),
            "invalid_request",
            "has 2 workers",
        ),
        (
            json!({ "kind": "balance", "game": "blocks", "baseline": { "width": 2 } }),
            "invalid_rules",
            "baseline: width",
        ),
        (
            json!({ "kind": "train", "game": "2048", "seconds": 99_999 }),
            "invalid_request",
            "limit of 43200",
        ),
        (
            json!({ "kind": "bench", "game": "2048", "size": 5, "bot": "learned" }),
            "invalid_request",
            "plays on 4×4",
        ),
        (
            json!({ "kind": "bench", "game": "2048", "seed": u64::MAX }),
            "invalid_request",
            "largest seed",
        ),
    ] {
        server.post("/v1/jobs", fields).await.problem(422, code, words);
    }
    let id = "00000000-0000-4000-8000-000000000000";
    server
        .post("/v1/jobs", json!({ "kind": "review", "game": "2048", "game_id": id }))
        .await
        .problem(404, "not_found", "no such game");
    server.get(&format!("/v1/jobs/{id}")).await.problem(404, "not_found", "no such job");
    let post = |fields: Value| server.request(Method::POST, "/v1/jobs").json(&fields);
    Reply::to(post(endless()).header("origin", "https://example.com")).await.problem(
        403,
        "forbidden_origin",
        "jobs",
    );

    // None of those took the only place, and a repeat takes no second one.
    let own = format!("http://{}", server.address);
    let keyed =
        |fields| Reply::to(post(fields).header("origin", &own).header("idempotency-key", id));
    let (first, again) = (keyed(endless()).await, keyed(endless()).await);
    assert_eq!((first.status, &first.body["token"]), (202, &again.body["token"]));
    keyed(json!({ "kind": "bench", "game": "2048" })).await.problem(
        422,
        "idempotency_conflict",
        "different",
    );
}
