//! What a client causes is charged to it, and nothing large is built whole in memory.

use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{MIDGAME, Reply, Server, exhaust};

/// A query whose depth 1 takes milliseconds, and whose answer is 200 KB.
fn crowded_field() -> Value {
    let row = |number| if number % 4 == 0 { "#...#...#...#..." } else { "................" };
    let field: Vec<_> = (0..36).map(row).collect();
    json!({ "rules": { "width": 16, "height": 40 }, "field": field, "piece": "T", "queue": "L", "depth": 1 })
}

#[tokio::test]
async fn a_timed_search_that_the_ration_cuts_short_is_incomplete() {
    let server = Server::with(&["--public", "--search-rate", "1"]);
    let answer = server.best_move(json!({ "board": MIDGAME, "time_ms": 5000 })).await.ok();
    assert_eq!(answer["complete"], false);
}

#[tokio::test]
async fn work_that_cannot_be_cut_short_is_charged_afterwards() {
    let server = Server::with(&["--public", "--search-rate", "1"]);
    let ask = || server.request(Method::POST, "/v1/blocks/best-move").json(&crowded_field());
    let mut answered = 0;
    while Reply::to(ask()).await.status == 200 {
        answered += 1;
    }
    assert!((1..10).contains(&answered), "{answered} were answered, as if each took 1 ms");
    exhaust(ask).await.problem(429, "rate_limited", "search time");
}

#[tokio::test]
async fn a_model_has_the_hash_of_its_file_with_a_byte_order_mark_too() {
    let file = format!("\u{feff}{}", include_str!("../data/player-v1.txt"));
    let server = Server::start();
    let model = server.upload("blocks", file.clone()).await;
    assert_eq!(model, hex::encode(Sha256::digest(&file)));
    let download = server
        .request(Method::GET, &format!("/v1/blocks/models/{}", hex::encode(Sha256::digest(&file))));
    assert_eq!(download.send().await.unwrap().bytes().await.unwrap(), file.as_bytes());
}

#[tokio::test]
async fn a_client_past_its_rate_of_bytes_is_slowed_but_can_still_play() {
    let server = Server::with(&["--public", "--transfer-rate", "1"]);
    // The document is over a hundred seconds' worth.
    let mut slowed = Box::pin(server.get("/openapi.yaml"));
    tokio::select! {
        _ = &mut slowed => panic!("it was sent at once"),
        state = async { server.play_on(&server.create(json!({ "size": 8 })).await, 100).await } => {
            assert_eq!(state["move_count"], 100);
        }
    }
}
