//! The time and memory that many games take.

use std::time::Instant;

use futures_util::future::join_all;
use serde_json::{Value, from_slice, json};

use crate::CONNECTIONS;
use crate::caller::{Caller, Created};
use crate::harness::Server;
use crate::usage::Usage;

/// So that what a server sets up once is not laid to the games.
const WARM_UP: usize = 10_000;

/// Makes games, and a move in each.
async fn fill(server: &Server, game: &str, count: usize) {
    let path = format!("/v1/{game}/games");
    let share = async |(place, mut caller): (usize, Caller)| {
        for _ in (place..count).step_by(CONNECTIONS) {
            let answer = caller.post(&path, "", "").await;
            let (Created { id, token }, state): (_, Value) =
                (from_slice(answer).unwrap(), from_slice(answer).unwrap());
            let action = match state.get("legal_moves") {
                Some(legal) => legal[0].clone(),
                None => resting_place(&mut caller, &state["piece"]).await,
            };
            let body = json!({ "move": action }).to_string();
            caller.post(&format!("{path}/{id}/moves"), &token, &body).await;
        }
    };
    join_all(Caller::crowd(server).await.into_iter().enumerate().map(share)).await;
}

async fn resting_place(caller: &mut Caller, piece: &Value) -> Value {
    let query = json!({ "piece": piece }).to_string();
    let answer: Value = from_slice(caller.post("/v1/blocks/placements", "", &query).await).unwrap();
    json!({ "cells": answer["placements"][0]["cells"] })
}

pub async fn measure() {
    println!("{:<8}{:>9}{:>9}{:>12}", "game", "games", "seconds", "bytes each");
    for game in ["2048", "blocks"] {
        for count in [10_000, 100_000] {
            let server = Server::with(&["--max-games-in-memory", "200000"]);
            fill(&server, game, WARM_UP).await;
            let (before, start) = (Usage::of(&server), Instant::now());
            fill(&server, game, count).await;
            let (seconds, used) = (start.elapsed().as_secs_f64(), Usage::of(&server).since(before));
            let held = format!("tilewright_games_in_memory{{game=\"{game}\"}}");
            assert_eq!(server.metric(&held).await as usize, WARM_UP + count);
            println!("{game:<8}{count:>9}{seconds:>9.1}{:>12.0}", used.bytes / count as f64);
        }
    }
}
