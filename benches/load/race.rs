//! A race of 100 people, with 1,000 spectators.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until, timeout};

use crate::caller::Caller;
use crate::frames::read_frame;
use crate::harness::{Game, PATIENCE, Postgres, Server};
use crate::usage::Usage;

const PLAYERS: usize = 100;
const SPECTATORS: usize = 1000;
const MOVES: usize = 60;
const PACE: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
struct Row {
    id: String,
    move_count: usize,
}

#[derive(Deserialize)]
struct Standings {
    standings: Vec<Row>,
}

#[derive(Deserialize)]
struct Frame {
    challenge: Option<Standings>,
    #[serde(default)]
    standings: Vec<Row>,
    #[serde(default)]
    games: Vec<Row>,
}

/// The spectators share the cores with the server, so each distinct frame is kept once, and parsed afterwards.
#[derive(Default)]
struct Frames {
    hasher: RandomState,
    by_hash: parking_lot::Mutex<HashMap<u64, Vec<u8>>>,
}

impl Frames {
    fn keep(&self, payload: &[u8]) -> u64 {
        let ends =
            (&payload[..payload.len().min(256)], &payload[payload.len().saturating_sub(256)..]);
        let hash = self.hasher.hash_one((payload.len(), ends));
        match self.by_hash.lock().entry(hash) {
            Entry::Occupied(known) => assert!(known.get() == payload, "two frames share a hash"),
            Entry::Vacant(place) => _ = place.insert(payload.into()),
        }
        hash
    }
}

async fn join(server: &Server, path: &str) -> BufReader<TcpStream> {
    let mut connection = BufReader::new(TcpStream::connect(&server.address).await.unwrap());
    let request = format!(
        "GET {path}/stream HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    );
    connection.write_all(request.as_bytes()).await.unwrap();
    let mut head = String::new();
    while connection.read_line(&mut head).await.unwrap() > 2 {}
    assert!(head.starts_with("HTTP/1.1 101"), "{head}");
    read_frame(&mut connection, &mut Vec::new()).await.unwrap();
    connection
}

/// Gives each frame that came before the end, and when.
async fn watch(
    mut connection: BufReader<TcpStream>,
    frames: &Frames,
    end: Instant,
) -> Vec<(Instant, u64)> {
    let (mut arrivals, mut payload) = (Vec::new(), Vec::new());
    let reading = async {
        while read_frame(&mut connection, &mut payload).await.is_ok() {
            arrivals
                .extend(payload.starts_with(b"{").then(|| (Instant::now(), frames.keep(&payload))));
        }
    };
    _ = timeout(end - Instant::now(), reading).await;
    arrivals
}

/// Moves that all players can make, since they meet the same chance. They are found in one more entry.
async fn rehearse(server: &Server, game: &Game) -> Vec<String> {
    let (mut state, mut bodies) = (game.first_state.clone(), Vec::new());
    for _ in 0..MOVES {
        let body = json!({ "move": server.some_move(&state).await });
        state = server.play(game, body.clone()).await.ok();
        bodies.push(body.to_string());
    }
    bodies
}

/// The players' turns are spread evenly. Delay counts from when a move was due.
fn due(start: Instant, seat: usize, move_count: usize) -> Instant {
    start + PACE * (move_count - 1) as u32 + PACE * seat as u32 / PLAYERS as u32
}

/// The delay of each move that these rows show for the first time.
fn add_delays(
    (rows, seen): (&[(usize, usize)], &mut [usize; PLAYERS]),
    delay: impl Fn(usize, usize) -> Duration,
    delays: &mut Vec<Duration>,
) {
    for &(seat, count) in rows {
        delays.extend((seen[seat] + 1..=count).map(|move_count| delay(seat, move_count)));
        seen[seat] = count;
    }
}

async fn measure_race(store: &str, game: &str, nodes: &[Server]) {
    // On 5×5, the first legal move lasts long enough.
    let (mut terms, lag) = if game == "2048" { (json!({ "size": 5 }), 0) } else { (json!({}), 1) };
    terms["seats"] = (PLAYERS + 1).into();
    let (node, challenge) =
        (|place: usize| &nodes[place % nodes.len()], nodes[0].new_challenge(game, terms).await);
    let rehearsal = nodes[0].enter(&challenge, json!({})).await.game();
    let bodies = rehearse(&nodes[0], &rehearsal).await;
    nodes[0].delete(&rehearsal).await;
    let (mut players, mut seats, mut sockets) = (Vec::new(), HashMap::new(), Vec::new());
    for seat in 0..PLAYERS {
        let player = node(seat).new_player(&format!("Player {seat}")).await;
        let own = node(seat).join(&challenge, &player).await.game();
        seats.insert(own.first_state["id"].as_str().unwrap().to_owned(), seat);
        players.push((own, Caller::new(node(seat)).await));
    }
    for place in 0..SPECTATORS {
        sockets.push(join(node(place), &challenge.path).await);
    }
    sleep(Duration::from_secs(1)).await;

    let (frames, start) = (&*Box::leak(Box::<Frames>::default()), Instant::now() + PACE);
    let (end, before) = (
        start + PACE * MOVES as u32 + Duration::from_secs(2),
        nodes.iter().map(Usage::of).collect::<Vec<_>>(),
    );
    let watchers: Vec<_> =
        sockets.into_iter().map(|socket| tokio::spawn(watch(socket, frames, end))).collect();
    let playing = players.into_iter().enumerate().map(|(seat, (own, mut caller))| {
        let bodies = bodies.clone();
        tokio::spawn(async move {
            for (move_count, body) in (1..).zip(&bodies) {
                sleep_until(due(start, seat, move_count).into()).await;
                caller.post(&format!("{}/moves", own.path), &own.token, body).await;
            }
        })
    });
    timeout(PATIENCE, join_all(playing)).await.unwrap().into_iter().for_each(Result::unwrap);
    let cpu: f64 = nodes
        .iter()
        .zip(before)
        .map(|(node, before)| Usage::of(node).since(before).cpu_seconds)
        .sum();
    let watched = join_all(watchers).await;

    let seated = |rows: &[Row]| {
        rows.iter()
            .filter_map(|row| Some((*seats.get(&row.id)?, row.move_count)))
            .collect::<Vec<_>>()
    };
    let parse = |(&hash, payload): (&u64, &Vec<u8>)| {
        let Frame { challenge, standings, games } = serde_json::from_slice(payload).unwrap();
        (
            hash,
            (
                seated(&challenge.map_or(standings, |own| own.standings)),
                seated(&games),
                payload.len(),
            ),
        )
    };
    let parsed: HashMap<_, _> = frames.by_hash.lock().iter().map(parse).collect();
    let (mut of_standings, mut of_games, mut bytes) = (Vec::new(), Vec::new(), 0);
    for arrivals in watched {
        let (mut ranked, mut shown) = ([0; PLAYERS], [0; PLAYERS]);
        for (came, hash) in arrivals.unwrap() {
            let (standings, games, length) = &parsed[&hash];
            add_delays(
                (standings, &mut ranked),
                |seat, count| came - due(start, seat, count),
                &mut of_standings,
            );
            // A position may be shown once the last player has come as far.
            add_delays(
                (games, &mut shown),
                |_, count| came - due(start, PLAYERS - 1, count + lag),
                &mut of_games,
            );
            bytes += length;
        }
        assert_eq!(
            (ranked, shown),
            ([MOVES; PLAYERS], [MOVES - lag; PLAYERS]),
            "every move is shown"
        );
    }
    let seconds = (PACE * MOVES as u32).as_secs_f64();
    println!(
        "{store:<23}{game:<8}{}{}{:>8.0}{:>8.2}",
        percentiles(of_standings),
        percentiles(of_games),
        bytes as f64 / SPECTATORS as f64 / seconds / 1000.0,
        cpu / seconds,
    );
}

fn percentiles(mut delays: Vec<Duration>) -> String {
    delays.sort_unstable();
    let at = |percent: usize| delays[delays.len() * percent / 100 - 1].as_secs_f64() * 1000.0;
    format!("{:>8.0}{:>6.0}{:>6.0}", at(50), at(99), at(100))
}

pub async fn measure(has_postgres: bool) {
    println!(
        "{PLAYERS} players make {MOVES} moves each, five a second, for {SPECTATORS} spectators"
    );
    println!("{:31}    standings, in ms        games, in ms    kB/s  server", "");
    println!("{:<23}{:<8}{}    each   cores", "store", "game", "  median   p99 worst".repeat(2));
    for game in ["2048", "blocks"] {
        measure_race("SQLite", game, &[Server::start()]).await;
        if has_postgres {
            let postgres = Postgres::fresh();
            measure_race(
                "PostgreSQL, two nodes",
                game,
                &[(); 2].map(|()| Server::on(&postgres.url(), &[])),
            )
            .await;
        }
    }
}
