//! A public server under all the abuse at once, as its well-behaved users see it.

use std::thread;
use std::time::Duration;

use futures_util::future::join_all;
use reqwest::Method;
use reqwest::header::HeaderMap;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::{Value, json};
use tokio::time::{Instant, interval};

use crate::abusers::{self, Abuser, Downloads, client};
use crate::harness::{KEY, Reply, Server};
use crate::usage::Usage;

const MINUTE: Duration = Duration::from_secs(60);
const MEMORY_CAP: u64 = 1 << 30;
/// A move and a best move each time, well within the default rations.
const TURN: Duration = Duration::from_millis(40);
/// Their replay is 18 MB.
const LONG_GAME: &str = "340000";

/// The milliseconds that each move took, and each best move.
type Latencies = [Vec<f64>; 2];

/// Plays as the default bot advises. Any refusal is a failure.
async fn behave(address: String, end: Instant) -> Latencies {
    let (http, mut turns, mut latencies) = (client(255), interval(TURN), Latencies::default());
    turns.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let post = |path: &str| http.post(format!("http://{address}{path}"));
    let game = Reply::to(post("/v1/2048/games")).await.game();
    let mut state = game.first_state;
    while turns.tick().await < end && state["over"] == false {
        let mut timed = async |place: usize, request| {
            let start = Instant::now();
            let answer = Reply::to(request).await.ok();
            latencies[place].push(start.elapsed().as_secs_f64() * 1e3);
            answer
        };
        let best =
            timed(1, post("/v1/2048/best-move").json(&json!({ "board": state["board"] }))).await;
        let play = post(&format!("{}/moves", game.path)).bearer_auth(&game.token);
        state = timed(0, play.json(&json!({ "move": best["move"] }))).await;
    }
    latencies
}

/// A minute of play beside those clients, from a thread of its own. Gives the p99 of each kind of request.
async fn minute_beside(server: &Server, abusers: &[Abuser]) -> [f64; 2] {
    let (address, end) = (server.address.clone(), Instant::now() + MINUTE);
    let player = thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.unwrap().block_on(behave(address, end))
    });
    let runs =
        (1..).zip(abusers).map(|(number, own)| own.run(client(number), &server.address, end));
    for (abuser, statuses) in abusers.iter().zip(join_all(runs).await) {
        println!("  {:<30}{statuses:?}", abuser.name);
    }
    let latencies = player.join().expect("the well-behaved client was never refused");
    ["move", "best move"]
        .into_iter()
        .zip(latencies)
        .map(|(name, mut times)| {
            times.sort_by(f64::total_cmp);
            let [median, p99, worst] =
                [0.5, 0.99, 1.0].map(|share| times[(share * (times.len() - 1) as f64) as usize]);
            println!(
                "  {name}: {} times, median {median:.2} ms, p99 {p99:.2}, worst {worst:.1}",
                times.len()
            );
            p99
        })
        .collect::<Vec<_>>()
        .try_into()
        .unwrap()
}

fn public_server() -> Server {
    let mut server = Server::with(&["--public", "--api-key", KEY, "--max-bot-moves", LONG_GAME]);
    let cap = Rlimit { current: Some(MEMORY_CAP), maximum: Some(MEMORY_CAP) };
    prlimit(Some(Pid::from_child(&server.process)), Resource::Data, cap).unwrap();
    // The harness's own requests are the operator's.
    let key = HeaderMap::from_iter([("x-api-key".parse().unwrap(), KEY.parse().unwrap())]);
    server.http = reqwest::Client::builder().no_proxy().default_headers(key).build().unwrap();
    server
}

fn review_of(game: &Value) -> Value {
    let first_move = game["move_count"].as_u64().unwrap() - 49_999;
    json!({ "kind": "review", "game": "2048", "game_id": game["id"], "bot": "empties", "depth": 1, "first_move": first_move })
}

pub async fn measure() {
    println!("beside ordinary deep searches, with the count of each status");
    let usual = minute_beside(&public_server(), &abusers::deep_searches()).await;

    let server = public_server();
    let game = server.create(json!({ "size": 16, "bot": "random", "pace_ms": 0 })).await;
    let long = server.state_when(&game, |state| state["bot"].is_null()).await;
    let review = server.submit(review_of(&long)).await;
    let bench =
        json!({ "kind": "bench", "game": "2048", "depth": 1, "games": 30, "replays": true });
    let recorded = server.submit(bench).await;
    for job in [&review, &recorded] {
        server.result(job).await;
    }
    let downloads = Downloads {
        replay: format!("{}/replay", game.path),
        job_file: format!("{}/files/replays.jsonl", recorded.path),
        review: review.path,
    };
    let mut files = Vec::new();
    for path in [&downloads.replay, &downloads.job_file, &downloads.review] {
        files.push(server.request(Method::GET, path).send().await.unwrap().bytes().await.unwrap());
    }
    let sizes: Vec<_> = files.iter().map(|file| file.len() / 1_000_000).collect();
    let abusers = abusers::all(&downloads, files.swap_remove(0));

    println!("beside all the abuse; the replay, the job's file and the review are {sizes:?} MB");
    let operator = async {
        let start = Instant::now();
        server.upload("2048", abusers::model_of_zeros()).await;
        let bench = json!({ "kind": "bench", "game": "2048", "depth": 2, "games": 10 });
        let jobs = [server.submit(bench).await, server.submit(review_of(&long)).await];
        let ends = jobs.iter().map(async |job| {
            let (mut socket, mut frame) =
                (server.socket(&format!("{}/stream", job.path)).await, Value::Null);
            while frame["type"] != "over" {
                frame = socket.frame().await;
            }
            assert_eq!(frame["job"]["status"], "done");
            start.elapsed().as_secs()
        });
        join_all(ends).await
    };
    let (abused, seconds) = tokio::join!(minute_beside(&server, &abusers), operator);
    let [moves, best_moves] = [0, 1].map(|place| abused[place] / usual[place]);
    println!(
        "p99 against the usual: {moves:.2} times for a move, and {best_moves:.2} for a best move"
    );
    println!("the operator's bench and review were done after {seconds:?} s");
    println!(
        "the server is up, and its peak memory was {:.0} MB",
        Usage::peak_bytes(&server) / 1e6
    );
}
