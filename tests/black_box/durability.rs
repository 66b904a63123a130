//! What outlives a crash, an eviction, a failing database and an upgrade.

use std::fs;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};
use tokio::sync::Notify;

use crate::harness::{Game, Job, Reply, Server};

/// Moves until the server stops answering, and gives the last state that it answered with.
async fn play_until_cut_off(
    http: &reqwest::Client,
    url: String,
    game: &Game,
    mut state: Value,
    enough: &Notify,
) -> Value {
    for answered in 0.. {
        let fields = json!({ "move": state["legal_moves"][0], "seq": state["seq"] });
        let Ok(response) = http.post(&url).bearer_auth(&game.token).json(&fields).send().await
        else {
            break;
        };
        assert_eq!(response.status(), 200);
        let Ok(next) = response.json().await else { break };
        state = next;
        if answered == 30 {
            enough.notify_one();
        }
    }
    state
}

#[tokio::test]
async fn an_answered_move_survives_kill_9_under_load() {
    let mut server = Server::start();
    let games = join_all([(); 8].map(|()| server.create(json!({ "size": 10 })))).await;
    for _ in 0..5 {
        let states = join_all(games.iter().map(|game| server.state(game))).await;
        let (http, address, enough) = (server.http.clone(), server.address.clone(), Notify::new());
        let players = games.iter().zip(states).map(|(game, state)| {
            play_until_cut_off(
                &http,
                format!("http://{address}{}/moves", game.path),
                game,
                state,
                &enough,
            )
        });
        let killer = async {
            enough.notified().await;
            server.kill();
        };
        let (answered, ()) = tokio::join!(join_all(players), killer);
        server.crash_and_restart();

        for (game, answered) in games.iter().zip(answered) {
            let found = server.state(game).await;
            let seq = answered["seq"].as_u64().unwrap();
            assert!(
                found == answered || found["seq"] == seq + 1,
                "answered {answered}, found {found}"
            );
            // Whether or not the move in flight was committed, its retry applies exactly once.
            let retried = server
                .play(game, json!({ "move": answered["legal_moves"][0], "seq": seq }))
                .await
                .ok();
            assert_eq!(retried["seq"], seq + 1);
        }
    }
}

#[tokio::test]
async fn every_kind_of_change_survives_a_crash_and_no_secret_is_stored() {
    let mut server = Server::with(&["--fsync"]);
    let key = "a-key-that-earns-a-token";
    let create = |server: &Server| {
        Reply::to(server.request(Method::POST, "/v1/2048/games").header("Idempotency-Key", key))
    };
    let (edited, hinted, deleted) = (
        create(&server).await.game(),
        server.create(json!({})).await,
        server.create(json!({})).await,
    );
    server.play_on(&edited, 5).await;
    server.undo(&edited, json!({})).await.ok();
    let state = server.amend(&edited, json!({ "player": "名前" })).await.ok();
    server.hint(&hinted, "").await.ok();
    server.delete(&deleted).await;

    server.kill();
    for file in fs::read_dir(server.database().parent().unwrap()).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        for secret in
            [edited.token.as_bytes(), &hex::decode(&edited.token).unwrap(), key.as_bytes()]
        {
            assert!(!bytes.windows(secret.len()).any(|window| window == secret));
        }
    }
    server.crash_and_restart();
    assert_eq!(server.state(&edited).await, state);
    assert_eq!(
        server.undo(&edited, json!({ "seq": 5 })).await.ok(),
        state,
        "a repeat is still known"
    );
    assert_eq!(create(&server).await.game().token, edited.token);
    assert_eq!(server.state(&hinted).await["ranked"], false);
    assert_eq!(server.get(&deleted.path).await.status, 404);
}

#[tokio::test]
async fn an_evicted_game_comes_back_and_a_watched_one_stays() {
    let server = Server::with(&["--max-games-in-memory", "2"]);
    let watched = server.create(json!({})).await;
    let (mut socket, _) = server.stream(&watched).await;
    let games = [server.create(json!({})).await, server.create(json!({})).await];
    for round in 1..=3 {
        for game in &games {
            assert_eq!(server.play_on(game, 2).await["seq"], 2 * round);
        }
    }
    assert_eq!(server.play_on(&watched, 1).await, socket.expect("move").await);

    let _also_watched = server.stream(&games[0]).await;
    server.get(&games[1].path).await.problem(503, "overloaded", "too many games");
}

#[tokio::test]
async fn a_failed_commit_is_neither_answered_nor_broadcast_and_its_retry_applies_once() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let (mut socket, _) = server.stream(&game).await;
    let mut database =
        SqliteConnectOptions::new().filename(server.database()).connect().await.unwrap();
    let fail = "CREATE TRIGGER fail BEFORE INSERT ON log_pages BEGIN SELECT RAISE(ABORT, 'disk trouble'); END";
    database.execute(fail).await.unwrap();

    let fields = json!({ "move": game.first_state["legal_moves"][0], "seq": 0 });
    let reply = server.play(&game, fields.clone()).await;
    assert_eq!(reply.headers["retry-after"], "1");
    reply.problem(503, "store_unavailable", "retry with `seq`");
    assert_eq!(
        [&socket.expect("snapshot").await, &server.state(&game).await],
        [&game.first_state; 2]
    );
    server.best_move(json!({ "board": "2,2/0,0" })).await.ok();

    database.execute("DROP TRIGGER fail").await.unwrap();
    let state = server.play(&game, fields.clone()).await.ok();
    assert_eq!([&socket.expect("move").await, &server.play(&game, fields).await.ok()], [&state; 2]);
}

/// Every later release must open this database whole. Neither file is ever to be changed.
#[tokio::test]
async fn a_database_of_schema_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.db"), include_bytes!("../data/schema-1.db")).unwrap();
    let server = Server::in_folder(folder, &[]);
    let kept: Vec<Value> = include_str!("../data/schema-1.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        server.get("/v1/2048/games").await.ok()["games"].as_array().unwrap().len(),
        kept.len()
    );
    for record in kept {
        let path = format!("/v1/2048/games/{}", record["state"]["id"].as_str().unwrap());
        let game = Game {
            path,
            token: record["token"].as_str().unwrap().into(),
            first_state: Value::Null,
        };
        let state = server.state(&game).await;
        for (field, value) in record["state"].as_object().unwrap() {
            assert_eq!(state[field], *value, "{field} of {}", game.path);
        }
        server.amend(&game, json!({ "bot": null })).await.ok();
        server.undo(&game, json!({})).await.ok();
        assert_eq!(
            server.play_on(&game, 1).await["board"],
            record["board_after_undo_and_first_legal_move"]
        );
    }
}

/// The same, with blocks, a model, and jobs that were under way.
#[tokio::test]
async fn a_database_of_schema_3_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.db"), include_bytes!("../data/schema-3.db")).unwrap();
    let server = Server::in_folder(folder, &["--jobs-at-once", "3"]);
    let kept: Value = serde_json::from_str(include_str!("../data/schema-3.json")).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let states = [
        ("blocks/games", &kept["games"][0]),
        ("blocks/games", &kept["games"][1]),
        ("jobs", &kept["finished_job"]),
    ];
    for (place, record) in states {
        let state = server.get(&format!("/v1/{place}/{}", text(&record["id"]))).await.ok();
        for (field, value) in record.as_object().unwrap() {
            assert_eq!(state[field], *value, "{field} in {place}");
        }
    }
    let path = format!("/v1/blocks/games/{}", text(&kept["games"][0]["id"]));
    let game = Game { path, token: text(&kept["token"]), first_state: Value::Null };
    server.play(&game, json!({ "move": { "touch": [2, 0] } })).await.ok();

    for record in kept["unfinished_jobs"].as_array().unwrap() {
        let job = Job {
            path: format!("/v1/jobs/{}", text(&record["id"])),
            token: text(&record["token"]),
        };
        let stored = server.get(&job.path).await.ok()["progress"]["done"].as_u64();
        assert!(stored >= record["done"].as_u64());
        server.job_when(&job, |job| job["progress"]["done"].as_u64() > stored).await;
        assert!(server.cancel(&job).await["result"].is_object());
    }
}
