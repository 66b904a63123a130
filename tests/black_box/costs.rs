//! What a client causes is charged to it, and nothing large is built whole in memory.

use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{Game, KEY, MIDGAME, Reply, Server, eventually, exhaust};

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
    let server = Server::with(&["--public", "--transfer-rate", "1", "--api-key", KEY]);
    // Each of these counts as more than the whole burst.
    let wrong_key = server.request(Method::GET, "/healthz").header("x-api-key", "a guess");
    let preflight = server.request(Method::OPTIONS, "/v1/2048/games");
    tokio::select! {
        biased;
        _ = server.get("/openapi.yaml") => panic!("the document was sent at once"),
        _ = Reply::to(wrong_key) => panic!("a key was tried at once"),
        _ = Reply::to(preflight) => panic!("a preflight was answered at once"),
        state = async { server.play_on(&server.create(json!({ "size": 8 })).await, 20).await } => {
            assert_eq!(state["move_count"], 20);
        }
    }
}

/// A game of 2048 that a bot has played up to `--max-bot-moves`.
async fn long_game(server: &Server) -> Game {
    let game = server.create(json!({ "size": 16, "bot": "random", "pace_ms": 0 })).await;
    server.state_when(&game, |state| state["bot"].is_null()).await;
    game
}

#[tokio::test]
async fn a_replay_is_streamed_and_one_of_any_size_comes_back_in() {
    let server = Server::with(&["--max-bot-moves", "2000"]);
    let game = long_game(&server).await;
    let path = format!("{}/replay", game.path);
    let exported = server.get(&path).await;
    assert_eq!(exported.headers["transfer-encoding"], "chunked");
    let head = Reply::to(server.request(Method::HEAD, &path)).await;
    assert!(head.status == 200 && !head.headers.contains_key("content-length"));

    // Each step is padded, so that the file passes what any other body may be.
    let replay = exported.ok();
    let padded = replay.to_string().replace(r#""spawn""#, &format!(r#"{:1700}"spawn""#, ""));
    assert!(padded.len() > 3 << 20);
    let twin =
        Reply::to(server.request(Method::POST, "/v1/2048/replays").body(padded)).await.game();
    assert_eq!(server.replay(&twin).await, replay);
}

#[tokio::test]
async fn a_body_of_countless_values_is_refused_while_it_is_parsed() {
    let server = Server::start();
    let list = |count| format!("[{}0]", r#"{"":0},"#.repeat(count));
    for (game, part) in [("2048", "board"), ("blocks", "field")] {
        let start =
            format!(r#"{{"version":1,"game":"{game}","start":{{"{part}":{}}}}}"#, list(400_000));
        let query = format!(r#"{{"{part}":{}}}"#, list(100_000));
        for (route, body) in [("replays", &start), ("best-move", &query), ("games", &query)] {
            let request = server.request(Method::POST, &format!("/v1/{game}/{route}"));
            Reply::to(request.body(body.clone())).await.problem(413, "too_large", "");
        }
    }
}

#[tokio::test]
async fn unread_answers_count_against_their_client_alone() {
    let server =
        Server::with(&["--public", "--search-rate", "0", "--transfer-rate", "1", "--api-key", KEY]);
    let batch = json!({ "queries": [crowded_field()] });
    let ask = || server.request(Method::POST, "/v1/blocks/best-moves").json(&batch);
    let mut unread = Vec::new();
    let refusal = loop {
        let response = ask().send().await.unwrap();
        if response.status() != 200 {
            break response.text().await.unwrap();
        }
        unread.push(response);
        assert!(unread.len() <= 32);
    };
    assert!(refusal.contains("rate_limited") && refusal.contains("memory"), "{refusal}");
    Reply::to(ask().header("x-api-key", KEY)).await.ok();
}

#[tokio::test]
async fn long_games_make_way_in_memory_even_if_watched_and_come_back_whole() {
    let server = Server::with(&["--max-bot-moves", "40000", "--max-games-mb", "1"]);
    let replay = server.replay(&long_game(&server).await).await;
    // Each takes over half of what is allowed.
    let mut watched = Vec::new();
    for _ in 0..3 {
        let game = server.post("/v1/2048/replays", replay.clone()).await.game();
        watched.push((server.stream(&game).await.0, game));
    }
    let in_memory = async || server.metric(r#"tilewright_games_in_memory{game="2048"}"#).await;
    eventually("the unwatched one has left", async || (in_memory().await == 3).then_some(())).await;
    for (socket, game) in &mut watched {
        assert_eq!(server.state(game).await, game.first_state);
        let moved = server.play_on(game, 1).await;
        while socket.frame().await["game"] != moved {}
    }
}

#[tokio::test]
async fn a_client_stores_only_its_share_and_plays_on() {
    let server = Server::with(&["--public", "--storage-rate", "10", "--api-key", KEY]);
    let game = server.create(json!({})).await;
    let replay = server.replay(&game).await;
    let import = || server.request(Method::POST, "/v1/2048/replays").json(&replay);
    let refused = exhaust(import).await;
    assert_ne!(refused.headers["retry-after"], "1");
    refused.problem(429, "rate_limited", "storage");
    server.post("/v1/blocks/games", json!({})).await.problem(429, "rate_limited", "storage");
    assert_eq!(server.play_on(&game, 3).await["move_count"], 3);
    Reply::to(import().header("x-api-key", KEY)).await.game();
}

#[tokio::test]
async fn a_full_database_refuses_to_grow_and_deletes_nothing() {
    let server = Server::with(&["--max-storage-mb", "1"]);
    let (mut games, wide) = (Vec::new(), json!({ "size": 16 }));
    let refused = eventually("it is full", async || {
        for _ in 0..50 {
            let reply = server.post("/v1/2048/games", wide.clone()).await;
            if reply.status != 201 {
                return Some(reply);
            }
            games.push(reply.game());
        }
        None
    });
    refused.await.problem(507, "storage_full", "--max-storage-mb");
    let first = json!({ "move": games[0].first_state["legal_moves"][0] });
    server.play(&games[0], first.clone()).await.problem(507, "storage_full", "");
    let upload = server
        .request(Method::POST, "/v1/blocks/models")
        .body(include_str!("../data/player-v1.txt"));
    Reply::to(upload).await.problem(507, "storage_full", "");
    let job = json!({ "kind": "bench", "game": "2048" });
    server.post("/v1/jobs", job).await.problem(507, "storage_full", "");

    for game in &games[1..] {
        server.delete(game).await;
    }
    let play =
        async || Some(server.play(&games[0], first.clone()).await).filter(|own| own.status == 200);
    eventually("there is room again", play).await;
}

#[tokio::test]
async fn a_bot_game_is_charged_to_its_client_and_still_is_after_a_restart() {
    let flags =
        ["--public", "--search-rate", "1", "--max-client-bot-games", "1", "--max-search-ms", "200"];
    let mut server = Server::with(&flags);
    let bot = json!({ "size": 8, "bot": "heuristic", "depth": 64, "pace_ms": 0 });
    let game = server.create(bot.clone()).await;
    for _ in 0..2 {
        let moves = server.state(&game).await["move_count"].as_u64();
        server.post("/v1/2048/games", bot.clone()).await.problem(429, "rate_limited", "bot games");
        // One turn costs many seconds of this rate. An undo is refused in debt, and takes nothing.
        let is_in_debt = async || {
            let reply = server.undo(&game, json!({})).await;
            let wait = reply.headers.get("retry-after")?.to_str().unwrap().parse::<u64>().unwrap();
            (wait >= 5).then_some(())
        };
        eventually("the move is charged", is_in_debt).await;
        let now = server.state(&game).await["move_count"].as_u64();
        assert!(now <= moves.map(|moves| moves + 1), "it then waits");
        server.crash_and_restart_with(&flags);
    }
}

#[tokio::test]
async fn a_spectator_with_no_share_left_does_not_slow_the_house_for_others() {
    let server = Server::with(&["--public", "--search-rate", "1", "--api-key", KEY]);
    let path = "/v1/2048/watch?bot=random&pace_ms=1";
    // Its one move costs many minutes of this rate.
    let game = server.create(json!({ "bot": "auto", "time_ms": 500 })).await;
    server.state_when(&game, |state| state["move_count"] == 1).await;
    let mut spent = server.socket(path).await;
    spent.expect("snapshot").await;
    let mut keyed = server.socket_with(path, ("x-api-key", KEY)).await.unwrap();
    for _ in 0..500 {
        keyed.frame().await;
    }
}

#[tokio::test]
async fn a_client_in_debt_cannot_have_a_long_game_loaded_but_can_delete_it() {
    let mut server = Server::with(&["--max-bot-moves", "2000"]);
    let game = long_game(&server).await;
    server.crash_and_restart_with(&["--public", "--search-rate", "1"]);
    let ask = || server.request(Method::POST, "/v1/blocks/best-move").json(&crowded_field());
    let read = || Reply::to(server.request(Method::GET, &game.path));
    // Eight at once are all let in, and overdraw the burst of 10 ms by far.
    futures_util::future::join_all([(); 8].map(|()| Reply::to(ask()))).await;
    read().await.problem(429, "rate_limited", "search time");
    let not_the_owner = server.request(Method::DELETE, &game.path).bearer_auth("00");
    Reply::to(not_the_owner).await.problem(403, "wrong_token", "");
    server.delete(&game).await;
    read().await.problem(404, "not_found", "");
}
