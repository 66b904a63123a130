//! `kill -9` under mixed load. Whatever was answered must be there afterwards.

use std::cell::RefCell;
use std::collections::HashMap;

use serde_json::{Value, json};

use crate::harness::Server;

const ROUNDS: usize = 300;
const PLAYERS: usize = 32;

/// The other clients of one round, who stop when the server does.
struct Others<'a> {
    http: reqwest::Client,
    address: String,
    /// The last answer about each game or job, by its path.
    answered: &'a RefCell<HashMap<String, Value>>,
}

impl Others<'_> {
    async fn post(&self, path: &str, token: &str, body: &Value) -> Option<Value> {
        let request = self.http.post(format!("http://{}{path}", self.address)).bearer_auth(token);
        let response = request.json(body).send().await.ok()?;
        assert!(response.status().is_success(), "{path}: {}", response.status());
        response.json().await.ok()
    }

    /// Gives the new thing's path and the answer.
    async fn create(&self, route: &str, kept_at: &str, body: &Value) -> Option<(String, Value)> {
        let answer = self.post(route, "", body).await?;
        let path = format!("{kept_at}/{}", answer["id"].as_str()?);
        self.answered.borrow_mut().insert(path.clone(), answer.clone());
        Some((path, answer))
    }

    /// Makes two moves of blocks and takes one back, again and again.
    async fn play_blocks(&self) -> Option<()> {
        let (path, mut state) =
            self.create("/v1/blocks/games", "/v1/blocks/games", &json!({})).await?;
        let token = state["token"].as_str()?.to_owned();
        for turn in 1.. {
            let query = json!({ "field": state["field"], "piece": state["piece"], "depth": 1 });
            let best = self.post("/v1/blocks/best-move", "", &query).await?;
            let (route, body) = match turn % 3 {
                0 => ("undo", json!({})),
                _ => ("moves", json!({ "move": { "cells": best["move"]["cells"] } })),
            };
            state = self.post(&format!("{path}/{route}"), &token, &body).await?;
            self.answered.borrow_mut().insert(path.clone(), state.clone());
        }
        None
    }

    /// Starts a job and a bot's game, and then imports replays.
    async fn store_things(&self, replay: &Value) -> Option<()> {
        let job = json!({ "kind": "bench", "game": "2048", "bot": "random", "games": 20 });
        self.create("/v1/jobs", "/v1/jobs", &job).await?;
        self.create(
            "/v1/2048/games",
            "/v1/2048/games",
            &json!({ "bot": "snake", "depth": 1, "pace_ms": 1 }),
        )
        .await?;
        loop {
            self.create("/v1/2048/replays", "/v1/2048/games", replay).await?;
        }
    }
}

pub async fn measure(store: &str, mut server: Server) {
    let sample = server.create(json!({})).await;
    server.play_on(&sample, 50).await;
    let (replay, answered, mut moves) = (server.replay(&sample).await, RefCell::default(), 0);
    for _ in 0..ROUNDS {
        let others = Others {
            http: server.http.clone(),
            address: server.address.clone(),
            answered: &answered,
        };
        let crash = server.crash_under_load(1, PLAYERS);
        moves += tokio::join!(crash, others.play_blocks(), others.store_things(&replay)).0;
    }
    let answered = answered.into_inner();
    for (path, last) in &answered {
        if path.starts_with("/v1/jobs") {
            let job = crate::harness::Job { path: path.clone(), token: String::new() };
            assert_eq!(server.result(&job).await["games"], 20);
            continue;
        }
        let found = server.get(path).await.ok();
        let is_kept = found["seq"].as_u64() > last["seq"].as_u64()
            || (&found["seq"], &found["score"]) == (&last["seq"], &last["score"]);
        assert!(is_kept, "answered {last}, found {found}");
    }
    let others = answered.len();
    println!(
        "{store}: {ROUNDS} rounds of kill -9 lost none of {moves} answered moves, and none of {others} other games and jobs"
    );
}
