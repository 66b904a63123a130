//! Each 2048 move's chance of making a tile.

use serde_json::{Value, json};

use crate::commands::{run, text_of};
use crate::harness::{MIDGAME, Server};

const WIN_AT_HAND: &str = "32,64,128,4/64,8,64,128/128,16,64,64/16,256,1024,1024";

fn chances(answer: &Value) -> Vec<Option<f64>> {
    answer["moves"].as_array().unwrap().iter().map(|own| own["chance"].as_f64()).collect()
}

#[tokio::test]
async fn an_answer_names_its_target_and_gives_each_moves_chance_of_it() {
    let server = Server::start();
    for (board, target) in [(MIDGAME, 2048), ("4096,2,0,0/0,0,0,0/0,0,0,0/0,0,0,2", 8192)] {
        for bot in ["auto", "snake"] {
            let answer = server.best_move(json!({ "board": board, "bot": bot })).await.ok();
            assert_eq!(answer["target"], target);
            assert!(
                chances(&answer)
                    .iter()
                    .all(|own| own.is_some_and(|own| (0.9..=1.0).contains(&own))),
                "{answer}"
            );
        }
    }
    let large = server.best_move(json!({ "board": "2,2,0,0,0/0,0,0,0,0" })).await.ok();
    assert_eq!(large["moves"][0].get("chance"), Some(&Value::Null));
    server.best_move(json!({ "board": MIDGAME, "target": 1000 })).await.problem(
        422,
        "invalid_request",
        "target: 1000 is not a power of two",
    );
}

#[tokio::test]
async fn a_target_is_played_for_on_every_route() {
    let server = Server::start();
    let (query, game) = (
        json!({ "board": WIN_AT_HAND, "target": 2048 }),
        server.create(json!({ "board": WIN_AT_HAND })).await,
    );
    let answers = [
        server.best_move(query.clone()).await.ok(),
        server.get(&format!("/v1/2048/best-move?board={WIN_AT_HAND}&target=2048")).await.ok(),
        server.post("/v1/2048/best-moves", json!({ "queries": [query] })).await.ok()["results"][0]
            .take(),
        server.hint(&game, "target=2048").await.ok(),
    ];
    for answer in answers {
        assert_eq!(
            (chances(&answer)[0], answer["moves"][0]["gained"].as_u64()),
            (Some(1.0), Some(2176))
        );
    }
    let report = text_of(run(&format!("best-move 2048 {WIN_AT_HAND} --target 2048"), b""));
    assert!(report.contains("chance of 2048") && report.contains(" 100%"), "{report}");
}

#[tokio::test]
async fn chances_on_solved_boards_are_the_known_ones() {
    let server = Server::start();
    for (board, target, percent) in
        [("2,0/0,2", 32, 8.0), ("2,0,0/0,0,0/0,2,0", 512, 74.0), ("2,0,0/0,0,0/0,2,0", 1024, 1.0)]
    {
        let answer = server.best_move(json!({ "board": board, "target": target })).await.ok();
        assert!((100.0 * chances(&answer)[0].unwrap() - percent).abs() < 1.0, "{answer}");
    }
}
