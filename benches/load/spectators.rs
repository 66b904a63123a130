//! A crowd that watches one game, with and without one who has stopped reading.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio::time::{interval, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::frames::read_frame;
use crate::harness::{Game, PATIENCE, Server};
use crate::usage::Usage;

/// Within the 15 s for which the server bears with one who has stopped.
const MOVES: usize = 100;
const PACE: Duration = Duration::from_millis(100);

type Socket = WebSocketStream<TcpStream>;

async fn join(server: &Server, game: &Game) -> Socket {
    let connection = TcpStream::connect(&server.address).await.unwrap();
    let url = format!("ws://{}{}/stream", server.address, game.path);
    let config = WebSocketConfig::default().read_buffer_size(2048);
    let (mut socket, _) = client_async_with_config(url, connection, Some(config)).await.unwrap();
    socket.next().await.unwrap().unwrap();
    socket
}

/// The kernel would buffer minutes of moves, so it earns refusals until the server can write no more to it.
async fn stall(server: &Server, game: &Game) -> Socket {
    let mut socket = join(server, game).await;
    let nonsense = Message::text(json!({ "type": "x".repeat(200) }).to_string());
    while let Ok(sent) = timeout(Duration::from_secs(1), socket.send(nonsense.clone())).await {
        sent.unwrap();
    }
    socket
}

/// Gives when each move came. Any other frame of the game is a failure.
async fn watch(socket: Socket) -> (Vec<Instant>, TcpStream) {
    let mut connection = BufReader::with_capacity(1024, socket.into_inner());
    let (mut arrivals, mut payload) = (Vec::with_capacity(MOVES), Vec::new());
    while arrivals.len() < MOVES {
        read_frame(&mut connection, &mut payload).await.unwrap();
        let (frame, seq) = (str::from_utf8(&payload).unwrap(), arrivals.len() + 1);
        if frame.is_empty() || frame == r#"{"type":"heartbeat"}"# {
            continue;
        }
        let is_next = frame.contains(&format!(r#""seq":{seq},"#));
        assert!(is_next && frame.starts_with(r#"{"type":"move""#), "move {seq}: {frame}");
        arrivals.push(Instant::now());
    }
    (arrivals, connection.into_inner())
}

/// Gives when each move was due, so that a player who is held up counts as delay.
async fn play(server: &Server, game: &Game) -> Vec<Instant> {
    let (mut ticks, mut state, mut times) = (interval(PACE), game.first_state.clone(), Vec::new());
    for _ in 0..MOVES {
        times.push(ticks.tick().await.into_std());
        state = server.play(game, json!({ "move": state["legal_moves"][0] })).await.ok();
    }
    times
}

async fn measure_crowd(count: usize, has_stalled: bool) {
    let server = Server::start();
    // With this seed, the first legal move lasts long enough.
    let game = server.create(json!({ "seed": 1 })).await;
    let (empty, start, mut watchers) = (Usage::of(&server), Instant::now(), Vec::new());
    for _ in 0..count {
        watchers.push(tokio::spawn(watch(join(&server, &game).await)));
    }
    let joining = start.elapsed().as_secs_f64();
    let _stalled = if has_stalled { Some(stall(&server, &game).await) } else { None };

    let seated = Usage::of(&server);
    let due = play(&server, &game).await;
    let watched = timeout(PATIENCE, join_all(watchers)).await.expect("every move arrives");
    let end = Usage::of(&server);
    let open = server.metric("tilewright_spectators ").await;
    assert_eq!(open as usize, count + usize::from(has_stalled));

    let arrivals = watched.iter().flat_map(|own| own.as_ref().unwrap().0.iter().zip(&due));
    let mut delays: Vec<_> = arrivals.map(|(came, due)| *came - *due).collect();
    delays.sort();
    let at = |percent: usize| delays[delays.len() * percent / 100 - 1].as_secs_f64() * 1000.0;
    println!(
        "{count:>10}{:>9}{joining:>11.2}{:>12.0}{:>12.2}{:>11.1}{:>9.1}{:>10.1}",
        u8::from(has_stalled),
        end.since(empty).bytes / count as f64,
        end.since(seated).cpu_seconds * 1e6 / delays.len() as f64,
        at(50),
        at(99),
        at(100),
    );
}

pub async fn measure() {
    println!("{MOVES} moves, ten a second; each spectator is checked to get every one");
    println!(
        "spectators  stalled  joining s  bytes each  µs a frame  median ms   p99 ms  worst ms"
    );
    for count in [1_000, 10_000] {
        for has_stalled in [false, true] {
            measure_crowd(count, has_stalled).await;
        }
    }
}
