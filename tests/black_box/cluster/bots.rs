use serde_json::{Value, json};

use super::cluster;
use crate::harness::{Game, Server, Socket, eventually, signal};

async fn endless_game(node: &Server, pace_ms: u64) -> Game {
    node.create(json!({ "size": 12, "seed": 7, "bot": "random", "pace_ms": pace_ms })).await
}

/// Reads moves, of which none may be missing, up to that `seq`.
async fn follow(socket: &mut Socket, from: &Value, until: u64) -> Value {
    let mut state = from.clone();
    for seq in from["seq"].as_u64().unwrap() + 1..=until {
        state = socket.expect("move").await;
        assert_eq!(state["seq"], seq);
    }
    state
}

async fn until_bot_games(node: &Server, count: u64) {
    eventually("the bot games are counted", async || {
        (node.metric("tilewright_bot_games ").await == count).then_some(())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_bot_game_has_one_driver_and_moves_on_when_that_dies_or_stops() {
    for how in ["KILL", "TERM"] {
        let ([first, second], _database) = cluster(&[]);
        let game = endless_game(&first, 20).await;
        let (mut socket, snapshot) = second.stream(&game).await;
        let seen = follow(&mut socket, &snapshot, snapshot["seq"].as_u64().unwrap() + 60).await;
        assert_eq!(second.metric("tilewright_bot_games ").await, 0);

        signal(&first.process, how);
        until_bot_games(&second, 1).await;
        follow(&mut socket, &seen, second.state(&game).await["seq"].as_u64().unwrap() + 5).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_was_only_frozen_gives_up_the_games_that_moved_on() {
    let ([first, second], _database) = cluster(&[]);
    let game = endless_game(&first, 20).await;
    signal(&first.process, "STOP");
    until_bot_games(&second, 1).await;
    let (mut socket, snapshot) = second.stream(&game).await;
    signal(&first.process, "CONT");
    until_bot_games(&first, 0).await;
    follow(&mut socket, &snapshot, second.state(&game).await["seq"].as_u64().unwrap() + 5).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn another_node_can_hurry_a_bot_and_take_its_game_back_at_full_speed() {
    let ([first, second], _database) = cluster(&[]);
    let game = endless_game(&first, 3_600_000).await;
    second.amend(&game, json!({ "pace_ms": 0 })).await.ok();
    second.state_when(&game, |state| state["move_count"].as_u64() > Some(2000)).await;
    assert_eq!(second.amend(&game, json!({ "player": "a" })).await.ok()["player"], "a");
    assert_eq!(second.metric("tilewright_bot_games ").await, 0, "it stays where it is counted");
    let taken = second.amend(&game, json!({ "bot": null })).await.ok();
    for node in [&first, &second] {
        until_bot_games(node, 0).await;
        assert_eq!(node.state(&game).await, taken);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_house_plays_on_each_node_and_finished_games_share_a_leaderboard() {
    let (nodes, _database) = cluster(&[]);
    let mut ids = Vec::new();
    for node in &nodes {
        let mut socket = node.socket("/v1/2048/watch?bot=random&pace_ms=2").await;
        ids.push(socket.expect("snapshot").await["id"].take());
        while socket.frame().await["type"] != "over" {}
    }
    assert_ne!(ids[0], ids[1]);
    let table = nodes[0].get("/v1/2048/leaderboard").await.ok()["tables"][0].take();
    let leaders = table["games"].as_array().unwrap();
    assert!(ids.iter().all(|id| leaders.iter().any(|game| game["id"] == *id)), "{table}");
}
