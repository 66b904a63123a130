//! A server among strangers: rate limits, keys, connections and timeouts.

use std::time::Duration;

use reqwest::Method;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::{KEY, MIDGAME, PATIENCE, Reply, Server, eventually, exhaust, until_closed};

#[tokio::test]
async fn moves_and_search_time_are_rationed_apart_and_a_key_lifts_both() {
    let server =
        Server::with(&["--public", "--move-rate", "1", "--search-rate", "1", "--api-key", KEY]);
    let game = server.create(json!({})).await;
    let (mut socket, _) = server.stream(&game).await;
    let read = || server.request(Method::GET, &game.path);
    let refused = exhaust(read).await;
    assert_eq!(refused.headers["retry-after"], "1");
    refused.problem(429, "rate_limited", "moves");
    let undo = json!({ "type": "undo", "token": game.token }).to_string();
    eventually("a message is refused too", async || {
        socket.send(undo.clone()).await;
        (socket.expect("error").await["code"] == "rate_limited").then_some(())
    })
    .await;

    // A search that would take years ends when the allowance does.
    let endless = json!({ "board": MIDGAME, "depth": 64 });
    let answer = server.best_move(endless).await.ok();
    assert!(answer["complete"] == false && answer["move"].is_string());
    let batch = json!({ "queries": vec![json!({ "board": MIDGAME, "depth": 1 }); 200] });
    let results = eventually("a batch is let in", async || {
        Some(server.post("/v1/2048/best-moves", batch.clone()).await)
            .filter(|reply| reply.status == 200)
    });
    assert!(
        results.await.ok()["results"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["code"] == "rate_limited")
    );
    let search = || server.request(Method::GET, "/v1/2048/best-move?board=2,2/0,0&bot=random");
    exhaust(search).await.problem(429, "rate_limited", "search time");

    for _ in 0..20 {
        for request in [read(), search()] {
            Reply::to(request.header("x-api-key", KEY)).await.ok();
        }
        server.get("/healthz").await.ok();
    }
}

#[tokio::test]
async fn loopback_has_no_rate_limit() {
    let server = Server::with(&["--move-rate", "1"]);
    for _ in 0..50 {
        server.get("/v1/2048/bots").await.ok();
    }
}

#[tokio::test]
async fn only_a_trusted_proxy_is_believed_and_only_about_its_own_peer() {
    for (proxies, is_believed) in [("127.0.0.1,10.0.0.0/8", true), ("10.0.0.0/8", false)] {
        let server = Server::with(&["--public", "--move-rate", "1", "--trusted-proxy", proxies]);
        let from = |chain: &str| {
            server.request(Method::GET, "/v1/2048/bots").header("x-forwarded-for", chain)
        };
        // More than a moment's refill can pay for, and fewer than a fresh client may make.
        let is_fresh = async |chain| {
            let mut statuses = Vec::new();
            for _ in 0..6 {
                statuses.push(Reply::to(from(chain)).await.status);
            }
            !statuses.contains(&429)
        };
        exhaust(|| from("2001:db8::1")).await;
        assert!(!is_fresh("192.0.2.7, 2001:db8::2, 10.1.2.3").await);
        assert_eq!(is_fresh("2001:db8::1, 192.0.2.7").await, is_believed);
    }
}

#[tokio::test]
async fn jobs_and_uploads_need_a_key_in_public() {
    let job = json!({ "kind": "bench", "game": "2048", "bot": "random" });
    Server::with(&["--public"]).post("/v1/jobs", job.clone()).await.problem(
        403,
        "feature_disabled",
        "--api-key",
    );
    let server = Server::with(&["--public", "--api-key", KEY]);
    for path in ["/v1/jobs", "/v1/blocks/models"] {
        server.post(path, job.clone()).await.problem(401, "missing_token", "X-API-Key");
    }
    let with = |key| {
        Reply::to(server.request(Method::POST, "/v1/jobs").json(&job).header("x-api-key", key))
    };
    with("another-key-of-some-length").await.problem(403, "wrong_token", "X-API-Key");
    assert_eq!(with(KEY).await.status, 202);
}

#[tokio::test]
async fn a_socket_counts_as_a_connection_until_it_closes() {
    for (flags, status) in [
        (&["--max-connections", "2"][..], 503),
        (&["--public", "--max-client-connections", "2"], 429),
    ] {
        let server = Server::with(flags);
        let (first, _second) =
            (server.socket("/v1/2048/watch").await, server.socket("/v1/2048/watch").await);
        let refused = server.get("/healthz").await;
        assert!(
            refused.status == status && refused.headers.contains_key("retry-after"),
            "{refused:?}"
        );
        drop(first);
        eventually("there is room", async || {
            (server.get("/healthz").await.status == 200).then_some(())
        })
        .await;
    }
}

#[tokio::test]
async fn a_client_that_stalls_is_cut_off_but_a_slow_search_is_not() {
    let server = Server::with(&["--idle-timeout-ms", "1000", "--body-timeout-ms", "300"]);
    let slow_search = format!(
        "GET /v1/2048/best-move?board={MIDGAME}&time_ms=1500 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    );
    let (silent, headers, body, searched) = tokio::join!(
        until_closed(&server, ""),
        until_closed(&server, "GET /healthz HTTP/1.1\r\nHost: te"),
        until_closed(
            &server,
            "POST /v1/2048/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
        ),
        until_closed(&server, &slow_search),
    );
    assert_eq!([silent, headers], ["", ""]);
    assert!(body.starts_with("HTTP/1.1 408") && body.contains("request_timeout"), "{body}");
    assert!(searched.starts_with("HTTP/1.1 200"), "{searched}");
}

#[tokio::test]
async fn headers_that_have_begun_get_less_time_than_an_idle_connection() {
    let server = Server::with(&["--header-timeout-ms", "200", "--idle-timeout-ms", "3600000"]);
    let game = server.create(json!({})).await;
    let ((mut socket, _), mut idle) =
        (server.stream(&game).await, TcpStream::connect(&server.address).await.unwrap());
    let (request, mut status) = (b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", [0; 1024]);
    for _ in 0..2 {
        idle.write_all(request).await.unwrap();
        assert!(idle.read(&mut status).await.unwrap() > 0 && status.starts_with(b"HTTP/1.1 200"));
        socket.send("{}").await;
        socket.expect("error").await;
        assert_eq!(until_closed(&server, "GET /healthz HTTP/1.1\r\nHost: te").await, "");
    }
    idle.write_all(&request[..20]).await.unwrap();
    assert_eq!(tokio::time::timeout(PATIENCE, idle.read(&mut status)).await.unwrap().unwrap(), 0);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_client_that_takes_none_of_its_answers_is_cut_off() {
    let server = Server::with(&["--idle-timeout-ms", "1000", "--max-connections", "1"]);
    let mut deaf = TcpStream::connect(&server.address).await.unwrap();
    let requests = "GET /openapi.yaml HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(500);
    deaf.write_all(requests.as_bytes()).await.unwrap();
    assert_eq!(server.get("/healthz").await.status, 503);
    eventually("its place is free", async || {
        (server.get("/healthz").await.status == 200).then_some(())
    })
    .await;
}

#[tokio::test]
async fn one_client_cannot_hold_all_the_bot_games_or_a_proxys_connections() {
    let limits = ["--max-client-bot-games", "1", "--max-client-connections", "1"];
    let server =
        Server::with(&[&["--public", "--trusted-proxy", "127.0.0.1"][..], &limits].concat());
    let from =
        |client: &str, method, path| server.request(method, path).header("x-forwarded-for", client);
    let bot = json!({ "bot": "random", "pace_ms": 3_600_000 });
    let create = |client| Reply::to(from(client, Method::POST, "/v1/2048/games").json(&bot));
    let game = create("192.0.2.1").await.game();
    create("192.0.2.1").await.problem(429, "rate_limited", "bot games");
    create("192.0.2.2").await.game();
    server.amend(&game, json!({ "bot": null })).await.ok();
    create("192.0.2.1").await.game();

    let mut slow = TcpStream::connect(&server.address).await.unwrap();
    let head = "POST /v1/2048/games HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.3\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n";
    slow.write_all(head.as_bytes()).await.unwrap();
    assert!(slow.read(&mut [0; 64]).await.unwrap() > 0, "the server asks for the body");
    Reply::to(from("192.0.2.3", Method::GET, "/healthz")).await.problem(
        429,
        "rate_limited",
        "connections",
    );
    Reply::to(from("192.0.2.4", Method::GET, "/healthz")).await.ok();
}

#[tokio::test]
async fn large_bodies_are_limited_for_each_client_and_for_all() {
    for (flags, route, mebibytes, held, status) in
        [(&["--public"][..], "2048/games", 1, 16, 429), (&[], "2048/models", 32, 4, 503)]
    {
        let (server, almost_all) = (Server::with(flags), vec![b' '; (mebibytes << 20) - 1]);
        let mut unfinished = Vec::new();
        for _ in 0..held {
            let mut connection = TcpStream::connect(&server.address).await.unwrap();
            let head = format!(
                "POST /v1/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n",
                mebibytes << 20
            );
            connection.write_all(head.as_bytes()).await.unwrap();
            connection.write_all(&almost_all).await.unwrap();
            unfinished.push(connection);
        }
        // Sooner, and a body that is still arriving could be the one to be refused.
        tokio::time::sleep(Duration::from_secs(1)).await;
        let padded = async |spaces| {
            let request = server.request(Method::POST, "/v1/2048/games").body(" ".repeat(spaces));
            Reply::to(request).await.status
        };
        eventually("there is no room", async || (padded(1 << 20).await == status).then_some(()))
            .await;
        assert_eq!(padded(100).await, 201);
        drop(unfinished);
        eventually("there is room", async || (padded(1 << 20).await == 201).then_some(())).await;
    }
}

#[tokio::test]
async fn imports_and_assist_are_charged_as_search_time() {
    let server = Server::with(&["--public", "--search-rate", "1", "--move-rate", "0"]);
    let game =
        server.post("/v1/blocks/games", json!({ "assist": { "nodes": 1_000_000 } })).await.game();
    server.play(&game, json!({ "move": { "touch": [2, 0] } })).await.problem(
        429,
        "rate_limited",
        "search time",
    );
    let replay = server.replay(&game).await.to_string() + &" ".repeat(100_000);
    let import = || server.request(Method::POST, "/v1/blocks/replays").body(replay.clone());
    exhaust(import).await.problem(429, "rate_limited", "search time");
}
