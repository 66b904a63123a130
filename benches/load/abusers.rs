//! Each way in which an anonymous client has been able to hurt a server or its other clients.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use crate::harness::MIDGAME;

/// How long an unread answer is held before its client asks again.
const HOLD: Duration = Duration::from_secs(20);
/// Between a connection's requests, since the clients share the server's cores.
const PAUSE: Duration = Duration::from_millis(50);

/// One client, which repeats one request on several connections.
pub struct Abuser {
    pub name: &'static str,
    method: Method,
    path: String,
    body: Bytes,
    connections: usize,
    reads_answers: bool,
}

/// What the operator has made, for anyone to download.
pub struct Downloads {
    pub replay: String,
    pub job_file: String,
    pub review: String,
}

fn post(name: &'static str, path: &str, body: impl Into<Bytes>, connections: usize) -> Abuser {
    let (method, path, body) = (Method::POST, path.into(), body.into());
    Abuser { name, method, path, body, connections, reads_answers: true }
}

fn unread(name: &'static str, path: &str) -> Abuser {
    Abuser { method: Method::GET, reads_answers: false, ..post(name, path, "", 100) }
}

/// Four are enough to keep two workers busy, at the default ration.
pub fn deep_searches() -> Vec<Abuser> {
    let query = json!({ "board": MIDGAME, "depth": 64 }).to_string();
    (0..4).map(|_| post("deep searches", "/v1/2048/best-move", query.clone(), 2)).collect()
}

pub fn all(downloads: &Downloads, replay: Bytes) -> Vec<Abuser> {
    let junk = |game, part| {
        let list = r#"{"":0},"#.repeat(31_000_000 / 7);
        format!(r#"{{"version":1,"game":"{game}","start":{{"{part}":[{list}0]}}}}"#)
    };
    let batch = json!({ "queries": vec![crowded_field(); 1000] }).to_string();
    let bot = json!({ "size": 8, "bot": "heuristic", "depth": 64, "pace_ms": 0 }).to_string();
    let custom = json!({ "rules": { "pieces": custom_pieces() } }).to_string();
    let head =
        Abuser { method: Method::HEAD, ..post("HEAD of a replay", &downloads.replay, "", 4) };
    let mut all = vec![
        post("31 MB of start.board", "/v1/2048/replays", junk("2048", "board"), 1),
        post("31 MB of start.field", "/v1/blocks/replays", junk("blocks", "field"), 1),
        unread("unread replays", &downloads.replay),
        unread("unread job files", &downloads.job_file),
        unread("unread reviews", &downloads.review),
        head,
        post("a model of zeros", "/v1/2048/models", model_of_zeros(), 1),
        post("imports", "/v1/2048/replays", replay, 4),
        post("games with 64 custom pieces", "/v1/blocks/games", custom, 4),
    ];
    all.extend((0..3).map(|_| post("batches", "/v1/blocks/best-moves", batch.clone(), 1)));
    all.extend((0..4).map(|_| post("bot games", "/v1/2048/games", bot.clone(), 1)));
    all
}

fn crowded_field() -> Value {
    let row = |number| if number % 4 == 0 { "#...#...#...#..." } else { "................" };
    let field: Vec<_> = (0..36).map(row).collect();
    json!({ "rules": { "width": 16, "height": 40 }, "field": field, "piece": "T", "queue": "L", "depth": 1 })
}

fn custom_pieces() -> Vec<Value> {
    let piece = |number| json!({ "name": format!("P{number}"), "shape": vec!["########"; 8] });
    (0..64).map(piece).collect()
}

/// A network of 16 KB in which every weight is listed.
pub fn model_of_zeros() -> Vec<u8> {
    let weights = 1_u32 << 26;
    let head = [&0.1_f64.to_le_bytes()[..], &weights.to_le_bytes()].concat();
    let body = std::io::Read::chain(
        &head[..],
        std::io::Read::take(std::io::repeat(0), 3 * u64::from(weights)),
    );
    [&b"tilewright 2048-network 1\n"[..], &zstd::encode_all(body, 1).unwrap()].concat()
}

/// A client with a loopback address of its own, by which the server tells it from the others.
pub fn client(number: u8) -> reqwest::Client {
    let address = IpAddr::from(Ipv4Addr::new(127, 0, 1, number));
    reqwest::Client::builder().no_proxy().local_address(address).build().unwrap()
}

impl Abuser {
    /// Gives how often each status came. A connection that was closed on it counts as 0.
    pub async fn run(
        &self,
        client: reqwest::Client,
        server: &str,
        end: Instant,
    ) -> BTreeMap<u16, u64> {
        let url = format!("http://{server}{}", self.path);
        let repeat = async || {
            let mut statuses = Vec::new();
            let asking = async {
                loop {
                    let request = client.request(self.method.clone(), &url).body(self.body.clone());
                    let response = request.send().await;
                    statuses.push(response.as_ref().map_or(0, |own| own.status().as_u16()));
                    match response {
                        Ok(mut response) if self.reads_answers => {
                            while let Ok(Some(_)) = response.chunk().await {}
                        }
                        _unread if !self.reads_answers => sleep(HOLD).await,
                        _ => {}
                    }
                    sleep(PAUSE).await;
                }
            };
            let _: Result<(), _> = timeout_at(end, asking).await;
            statuses
        };
        let mut counts = BTreeMap::new();
        for status in join_all((0..self.connections).map(|_| repeat())).await.concat() {
            *counts.entry(status).or_default() += 1;
        }
        counts
    }
}
