use reqwest::Method;
use serde_json::json;

use super::cluster;
use crate::harness::{Postgres, Reply, Server, race};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn any_node_serves_any_game_and_its_spectators() {
    let ([first, second], _database) = cluster(&[]);
    let game = first.create(json!({ "size": 8 })).await;
    let (mut socket, _) = first.stream(&game).await;
    for node in [&second, &first, &second, &second] {
        assert_eq!(node.play_on(&game, 1).await, socket.expect("move").await);
    }
    assert_eq!(second.undo(&game, json!({})).await.ok(), socket.expect("undo").await);
    let renamed = second.amend(&game, json!({ "player": "名前" })).await.ok();
    assert_eq!(renamed, socket.expect("snapshot").await);
    assert_eq!(first.replay(&game).await, second.replay(&game).await);
    assert_eq!(first.get("/v1/2048/games").await.ok()["games"], json!([renamed]));

    second.delete(&game).await;
    assert_eq!(socket.close_code().await, 4404);
    assert_eq!(first.get(&game.path).await.status, 404);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_never_answers_from_what_it_remembers_of_a_game_that_has_moved_on() {
    let ([first, second], _database) = cluster(&[]);
    let moved_elsewhere = async |moves| {
        let game = first.create(json!({ "size": 8 })).await;
        (second.play_on(&game, moves).await, game)
    };
    // The longer one spans pages of the log.
    for moves in [1, 300] {
        let (state, game) = moved_elsewhere(moves).await;
        assert_eq!(first.state(&game).await, state);
        assert_eq!(second.play_on(&game, 2).await, first.state(&game).await);
    }
    let (_, game) = moved_elsewhere(1).await;
    assert_eq!(first.undo(&game, json!({ "seq": 1 })).await.ok()["move_count"], 0);
    let (state, game) = moved_elsewhere(2).await;
    let stale = first.undo(&game, json!({ "seq": 0 })).await.problem(409, "stale_seq", "");
    assert_eq!(stale["game"], state);

    // A hint raises no `seq`.
    let game = first.create(json!({})).await;
    second.hint(&game, "").await.ok();
    let fields = json!({ "move": game.first_state["legal_moves"][0], "seq": 0 });
    assert_eq!(first.play(&game, fields).await.ok()["ranked"], false);

    let game = first.create(json!({})).await;
    second.delete(&game).await;
    let fields = json!({ "move": game.first_state["legal_moves"][0] });
    first.play(&game, fields).await.problem(404, "not_found", "");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_two_moves_at_one_seq_exactly_one_wins_on_one_node_or_two() {
    let ([first, second], _database) = cluster(&[]);
    race([&first, &first], 10).await;
    race([&first, &second], 40).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn one_key_makes_one_game_on_two_nodes_at_once() {
    let (nodes, _database) = cluster(&[]);
    for number in 0..20 {
        let create = |node: &Server| {
            let request = node.request(Method::POST, "/v1/blocks/games");
            Reply::to(request.header("idempotency-key", format!("{number:032}")))
        };
        let (one, other) = tokio::join!(create(&nodes[0]), create(&nodes[1]));
        assert_eq!(one.game().token, other.game().token);
    }
    let listed = nodes[0].get("/v1/blocks/games?limit=100&status=live").await.ok();
    assert_eq!(listed["games"].as_array().unwrap().len(), 20);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_answered_move_survives_kill_9_under_load() {
    let database = Postgres::fresh();
    assert!(Server::on(&database.url(), &[]).crash_under_load(5, 8).await > 5 * 30);
}
