//! Requests a second, each kind in turn, so that a machine's drift falls on all alike.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{from_slice, json};

use crate::CONNECTIONS;
use crate::caller::{Caller, Created};
use crate::harness::{MIDGAME, Server};

const TURNS: usize = 40;
const TURN: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Healthz,
    BestMove,
    Move,
}

#[derive(Deserialize)]
struct State<'a> {
    seq: u64,
    #[serde(borrow)]
    legal_moves: Vec<&'a str>,
}

/// The body of the next move; nothing if the game is over.
fn next_move(answer: &[u8]) -> Option<String> {
    let State { seq, legal_moves } = from_slice(answer).unwrap();
    legal_moves.first().map(|first| format!(r#"{{"move":"{first}","seq":{seq}}}"#))
}

/// Plays game after game. A new game takes time, but is not counted.
async fn play(caller: &mut Caller, end: Instant) -> u64 {
    let mut moves = 0;
    while Instant::now() < end {
        let answer = caller.post("/v1/2048/games", "", "").await;
        let (Created { id, token }, mut next) = (from_slice(answer).unwrap(), next_move(answer));
        let path = format!("/v1/2048/games/{id}/moves");
        while let Some(body) = next.filter(|_| Instant::now() < end) {
            next = next_move(caller.post(&path, &token, &body).await);
            moves += 1;
        }
    }
    moves
}

async fn answers(mut caller: Caller, kind: Kind, end: Instant) -> u64 {
    let request = match kind {
        Kind::Move => return play(&mut caller, end).await,
        Kind::Healthz => "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n".to_owned(),
        Kind::BestMove => {
            let body = json!({ "board": MIDGAME, "depth": 1 }).to_string();
            let head = "POST /v1/2048/best-move HTTP/1.1\r\nHost: localhost\r\nContent-Length";
            format!("{head}: {}\r\n\r\n{body}", body.len())
        }
    };
    let mut count = 0;
    while Instant::now() < end {
        caller.call(&request).await;
        count += 1;
    }
    count
}

async fn rate(server: &Server, kind: Kind) -> f64 {
    let (callers, start) = (Caller::crowd(server).await, Instant::now());
    let tasks = callers.into_iter().map(|own| tokio::spawn(answers(own, kind, start + TURN)));
    let count: u64 = join_all(tasks).await.into_iter().map(Result::unwrap).sum();
    count as f64 / start.elapsed().as_secs_f64()
}

/// The mean, and half the width of its 95% interval.
fn estimate(values: [f64; TURNS]) -> (f64, f64) {
    let count = TURNS as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, 1.96 * (variance / count).sqrt())
}

pub async fn measure(store: &str, server: Server) {
    let kinds = [Kind::Healthz, Kind::BestMove, Kind::Move];
    let mut turns = [[0.0; 3]; TURNS];
    for turn in &mut turns {
        for (kind, found) in kinds.into_iter().zip(turn) {
            *found = rate(&server, kind).await;
        }
    }
    println!("{store}, {CONNECTIONS} connections: the mean and 95% interval of {TURNS} turns");
    for (place, kind) in kinds.into_iter().enumerate() {
        let (rate, _) = estimate(turns.map(|turn| turn[place]));
        let (share, margin) = estimate(turns.map(|turn| 100.0 * turn[place] / turn[0]));
        println!("{rate:>9.0} a second {share:>5.1}% ± {margin:.1}  {kind:?}");
    }
}
