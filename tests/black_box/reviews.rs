//! Reviews, as jobs and from the command line.

use reqwest::Method;
use serde_json::{Value, json};

use crate::commands::{json_of, run, text_of};
use crate::harness::{Game, Job, KEY, Reply, Server, eventually};

/// The game's end.
async fn lost_game(server: &Server, name: &str, bot: &str) -> (Game, Value) {
    let fields = json!({ "bot": bot, "pace_ms": 0, "seed": 1 });
    let game = server.post(&format!("/v1/{name}/games"), fields).await.game();
    let end = server.state_when(&game, |state| state["over"] == true).await;
    (game, end)
}

fn request_for(game: &Game) -> Value {
    json!({ "kind": "review", "game": "2048", "game_id": game.first_state["id"] })
}

async fn submit_with(server: &Server, token: &str, request: &Value) -> Reply {
    let page = server.request(Method::POST, "/v1/jobs").header("origin", "https://games.example");
    Reply::to(page.bearer_auth(token).json(request)).await
}

fn job_of(Reply { status, headers, body }: Reply) -> Job {
    assert_eq!(status, 202, "{body}");
    Job {
        path: headers["location"].to_str().unwrap().into(),
        token: body["token"].as_str().unwrap().into(),
    }
}

async fn resume(server: &Server, job: &Job) -> Reply {
    Reply::to(server.request(Method::POST, &format!("{}/resume", job.path)).bearer_auth(&job.token))
        .await
}

#[tokio::test]
async fn a_review_tells_good_play_from_bad_in_both_games_while_long_jobs_run() {
    let server = Server::with(&["--jobs-at-once", "1", "--max-bot-moves", "300"]);
    server.submit(json!({ "kind": "bench", "game": "2048", "games": 1, "depth": 64 })).await;
    for (name, judge) in [("2048", "learned"), ("blocks", "dt10")] {
        let mut reviews = Vec::new();
        for bot in [judge, "random"] {
            let fields = json!({ "bot": bot, "depth": 1, "pace_ms": 0, "seed": 1 });
            let game = server.post(&format!("/v1/{name}/games"), fields).await.game();
            let end = server
                .state_when(&game, |state| state["over"] == true || state["bot"].is_null())
                .await;
            let job = server.submit(json!({ "kind": "review", "game": name, "game_id": end["id"], "bot": judge, "depth": 1 })).await;
            server.delete(&game).await;
            let review = server.result(&job).await;
            assert_eq!(json!(review["moves"].as_array().unwrap().len()), end["move_count"]);
            reviews.push(review);
        }
        let (good, bad) = (&reviews[0], &reviews[1]);
        assert_eq!(json!([good["accuracy"], good["blunders"]]), json!([100.0, []]));
        assert!(bad["accuracy"].as_f64() < Some(85.0), "{name}: {}", bad["accuracy"]);

        let blunder = &bad["moves"][bad["blunders"][0].as_u64().unwrap() as usize - 1];
        let mut query = blunder["position"].clone();
        (query["bot"], query["depth"]) = (json!(judge), json!(1));
        let answer = server.post(&format!("/v1/{name}/best-move"), query).await.ok();
        assert_eq!(blunder["best_value"], answer["moves"][0]["value"]);
        assert!(
            blunder["cost"].as_f64() > Some(0.0) && blunder["move"] != blunder["best"],
            "{blunder}"
        );
    }
}

#[tokio::test]
async fn on_a_public_server_a_games_token_starts_its_review_and_no_other_job() {
    let server = Server::with(&["--public", "--api-key", KEY]);
    let ((game, end), other) =
        (lost_game(&server, "2048", "random").await, server.create(json!({})).await);
    let request = request_for(&game);
    server.post("/v1/jobs", request.clone()).await.problem(401, "missing_token", "game's token");
    submit_with(&server, &other.token, &request).await.problem(403, "wrong_token", "game's token");
    let bench = json!({ "kind": "bench", "game": "2048", "game_id": end["id"] });
    assert_eq!(submit_with(&server, &game.token, &bench).await.status, 403);

    let review = server.result(&job_of(submit_with(&server, &game.token, &request).await)).await;
    assert_eq!(json!([review["end"]["score"], review["next_move"]]), json!([end["score"], null]));
}

#[tokio::test]
async fn a_review_spends_its_clients_quota_and_a_client_has_two_at_a_time() {
    let server = Server::with(&["--public", "--search-rate", "20"]);
    let game = server.create(json!({})).await;
    server.play_on(&game, 20).await;
    let mut request = request_for(&game);
    request["time_ms"] = json!(600);
    let first = job_of(submit_with(&server, &game.token, &request).await);
    server.job_when(&first, |job| job["progress"]["done"] == 1).await;
    server.best_move(json!({ "board": "2,2/0,0" })).await.problem(
        429,
        "rate_limited",
        "search time",
    );

    let again = async || submit_with(&server, &game.token, &request).await;
    eventually("a second is admitted", async || (again().await.status == 202).then_some(())).await;
    eventually("a third is refused", async || {
        let reply = again().await;
        assert_eq!(reply.status, 429, "{}", reply.body);
        reply.body["detail"].as_str()?.contains("unfinished reviews").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_stopped_review_says_how_far_it_got_and_goes_on_from_there() {
    let server = Server::start();
    let (game, end) = lost_game(&server, "2048", "random").await;
    let mut request = request_for(&game);
    (request["time_ms"], request["threads"]) = (json!(30), json!(1));
    let job = server.submit(request).await;
    server.job_when(&job, |job| job["progress"]["done"].as_u64() > Some(2)).await;
    let part = server.cancel(&job).await["result"].take();
    let judged = part["moves"].as_array().unwrap();
    assert_eq!(part["next_move"], judged.len() + 1);

    server.delete(&game).await;
    resume(&server, &Job { token: game.token, path: job.path.clone() }).await.problem(
        403,
        "wrong_token",
        "job's",
    );
    resume(&server, &job).await.ok();
    let whole = server.result(&job).await;
    assert_eq!(whole["moves"].as_array().unwrap()[..judged.len()], judged[..]);
    assert_eq!(json!([whole["end"]["score"], whole["next_move"]]), json!([end["score"], null]));
    assert_eq!(resume(&server, &job).await.ok()["status"], "done");

    let bench = server.submit(json!({ "kind": "bench", "game": "2048", "depth": 64 })).await;
    server.cancel(&bench).await;
    resume(&server, &bench).await.problem(422, "invalid_request", "only a review");
}

#[tokio::test]
async fn a_review_that_is_cancelled_and_resumed_as_it_waits_takes_only_one_place() {
    let server = Server::with(&["--jobs-at-once", "2", "--max-search-ms", "600000"]);
    let game = server.create(json!({})).await;
    server.play_on(&game, 1).await;
    let mut endless = request_for(&game);
    endless["depth"] = json!(64);
    let running = [server.submit(endless.clone()).await, server.submit(endless.clone()).await];
    let waiting = server.submit(endless).await;
    for _ in 0..3 {
        server.cancel(&waiting).await;
        resume(&server, &waiting).await.ok();
    }
    let last = server.submit(request_for(&game)).await;
    for job in &running {
        server.cancel(job).await;
    }
    assert_eq!(server.result(&last).await["moves"][0]["number"], 1);
}

#[tokio::test]
async fn the_command_reviews_a_replay_as_the_server_does_and_prints_its_worst_moves() {
    let server = Server::start();
    for name in ["2048", "blocks"] {
        let (game, end) = lost_game(&server, name, "random").await;
        let job =
            server.submit(json!({ "kind": "review", "game": name, "game_id": end["id"] })).await;
        let (review, replay) = (server.result(&job).await, server.replay(&game).await.to_string());
        let utf16: Vec<_> =
            format!("\u{feff}{replay}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(json_of(run("review - --json", &utf16))["moves"], review["moves"]);

        let report = text_of(run("review - --worst 1", replay.as_bytes()));
        let shown: Vec<_> = report
            .lines()
            .filter_map(|line| line.strip_prefix("Move ")?.split(' ').next())
            .collect();
        assert_eq!(shown, [review["blunders"][0].to_string()]);
        assert!(report.contains("\nbetter  "), "{report}");
    }
    let saved: Vec<_> =
        "3x4-1_¾úM¾ûMcw0bxiDhivoyoëheëyqÂNËìM".chars().map(|own| own as u8).collect();
    assert!(text_of(run("review -", &saved)).contains("8 moves, 20 points"));
    let refusal = run("review -", b"");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("the replay is empty"));
}
