//! Replays out, and replays in.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Reply, Server};

/// A file of version 1, which every later release must read. It is never to be changed.
const VERSION_1: &str = include_str!("../data/replay-v1.json");

#[tokio::test]
async fn a_replay_holds_the_standing_moves_and_imports_as_an_unranked_twin() {
    let server = Server::start();
    let game = server.create(json!({ "rows": 3, "cols": 4 })).await;
    server.play_on(&game, 6).await;
    server.undo(&game, json!({})).await.ok();
    let end = server.play_on(&game, 10_000).await;
    let replay = server.replay(&game).await;
    assert_eq!(
        replay["result"],
        json!({ "score": end["score"], "move_count": end["move_count"], "over": true })
    );
    assert_eq!(replay["start"]["board"], game.first_state["board"]);

    let twin = server.post("/v1/2048/replays", replay.clone()).await.game();
    assert_eq!(
        [&twin.first_state["board"], &twin.first_state["ranked"]],
        [&end["board"], &json!(false)]
    );
    assert_eq!(server.replay(&twin).await, replay);
}

#[tokio::test]
async fn an_imported_game_keeps_its_chance_through_undos_and_a_restart() {
    let mut server = Server::start();
    let saved_on_windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let game = Reply::to(server.request(Method::POST, "/v1/2048/replays").body(saved_on_windows))
        .await
        .game();
    let original: Value = serde_json::from_str(VERSION_1).unwrap();
    let steps = original["steps"].as_array().unwrap();
    for _ in steps {
        server.undo(&game, json!({})).await.ok();
    }
    server.crash_and_restart();
    for step in steps {
        server.play(&game, json!({ "move": step["move"] })).await.ok();
    }
    assert_eq!(server.replay(&game).await, original);
}

#[tokio::test]
async fn a_replay_is_imported_from_2048verse_or_with_its_version_as_a_decimal() {
    let server = Server::start();
    let import =
        |file: Vec<u8>| Reply::to(server.request(Method::POST, "/v1/2048/replays").body(file));
    let saved = "3x4-1_¾úM¾ûMcw0bxiDhivoyoëheëyqÂNËìM".chars().map(|character| character as u8);
    let state = import(saved.collect()).await.game().first_state;
    assert_eq!(
        json!([state["board"], state["score"]]),
        json!([[[4, 2, 2, 2], [8, 0, 0, 0], [0, 0, 0, 2]], 20])
    );

    let original: Value = serde_json::from_str(VERSION_1).unwrap();
    let mut decimal = original.clone();
    decimal["version"] = json!(1.0);
    assert_eq!(server.replay(&import(decimal.to_string().into()).await.game()).await, original);
}

#[tokio::test]
async fn a_bad_replay_has_its_first_fault_named_and_is_not_stored() {
    let server = Server::start();
    let good = json!({
        "version": 1, "game": "2048",
        "rules": { "rows": 2, "cols": 2, "four_probability": 0.0, "target": 2048 },
        "start": { "board": [[2, 2], [0, 0]] },
        "steps": [
            { "move": "left", "spawn": { "row": 1, "col": 0, "value": 2 } },
            { "move": "right", "spawn": { "row": 0, "col": 0, "value": 2 } },
        ],
        "result": { "score": 4, "move_count": 2, "over": false },
    });
    for (place, value, code, words) in [
        (
            "/steps/1/move",
            json!("left"),
            "invalid_request",
            "step 2 (steps[1]): left moves no tile",
        ),
        ("/steps/1/move", json!(3), "invalid_request", "step 2 (steps[1]): move: 3 is refused"),
        (
            "/steps/0/spawn/row",
            json!(0),
            "invalid_request",
            "step 1 (steps[0]): a 2 cannot spawn at row 0, col 0: that cell is taken",
        ),
        ("/steps/0/spawn/row", json!(2), "invalid_request", "off the board"),
        ("/steps/0/spawn/value", json!(8), "invalid_request", "a 2 or a 4"),
        ("/steps/0/spawn/value", json!(4), "invalid_request", "four_probability"),
        (
            "/steps/0",
            json!({ "move": "left" }),
            "invalid_request",
            "step 1 (steps[0]): missing field `spawn`",
        ),
        ("/steps", json!(7), "invalid_request", "steps: invalid type"),
        ("/result/score", json!(8), "invalid_request", "result: the steps give score 4"),
        ("/version", json!(2), "invalid_request", "version 1, not 2"),
        ("/game", json!("blocks"), "invalid_request", "a replay of \"blocks\""),
        ("/rules/rows", json!(99), "invalid_rules", "rules: rows: 99"),
        (
            "/rules/rows",
            json!(3),
            "invalid_board",
            "start: the board is 2×2, but the rules ask for 3×2",
        ),
        ("/start/board/0/0", json!(3), "invalid_board", "start: row 1, column 1"),
        ("", json!([]), "invalid_request", "a replay object"),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(place).unwrap() = value;
        server.post("/v1/2048/replays", bad).await.problem(422, code, words);
    }
    let cut_short = good.to_string()[..100].to_owned();
    Reply::to(server.request(Method::POST, "/v1/2048/replays").body(cut_short)).await.problem(
        400,
        "malformed",
        "column 100",
    );
    assert_eq!(server.get("/v1/2048/games").await.ok()["games"], json!([]));

    let over_a_mebibyte = " ".repeat(2 << 20) + &good.to_string();
    Reply::to(server.request(Method::POST, "/v1/2048/replays").body(over_a_mebibyte)).await.game();
}
