//! A server among strangers: rate limits, keys, connections, timeouts, and what it tells its operator.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::{MIDGAME, PATIENCE, Reply, Server, eventually, tilewright};

const KEY: &str = "a-key-for-these-tests";

/// Repeats a request until it is refused.
async fn exhaust(request: impl Fn() -> RequestBuilder) -> Reply {
    for _ in 0..5000 {
        let reply = Reply::to(request()).await;
        if reply.status == 429 {
            return reply;
        }
    }
    panic!("nothing was refused");
}

/// Sends some text on a new connection, and gives all that comes back before the server closes it.
async fn until_closed(server: &Server, text: &str) -> String {
    let (mut connection, mut answer) =
        (TcpStream::connect(&server.address).await.unwrap(), String::new());
    connection.write_all(text.as_bytes()).await.unwrap();
    tokio::time::timeout(PATIENCE, connection.read_to_string(&mut answer)).await.unwrap().unwrap();
    answer
}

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
        "GET /v1/2048/best-move?board={MIDGAME}&time_ms=1500 HTTP/1.1\r\nHost: test\r\n\r\n"
    );
    let (silent, headers, body, searched) = tokio::join!(
        until_closed(&server, ""),
        until_closed(&server, "GET /healthz HTTP/1.1\r\nHost: te"),
        until_closed(
            &server,
            "POST /v1/2048/games HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\n\r\n{"
        ),
        until_closed(&server, &slow_search),
    );
    assert_eq!([silent, headers], ["", ""]);
    assert!(body.starts_with("HTTP/1.1 408") && body.contains("request_timeout"), "{body}");
    assert!(searched.starts_with("HTTP/1.1 200"), "{searched}");
}

#[tokio::test]
async fn metrics_name_routes_by_their_pattern() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let _socket = server.stream(&game).await;
    server.play_on(&game, 2).await;
    server.get("/made-up").await;
    server
        .result(&server.submit(json!({ "kind": "bench", "game": "2048", "bot": "random" })).await)
        .await;
    let wanted = [
        r#"tilewright_requests_total{method="POST",route="/v1/2048/games/{id}/moves",status="200"} 2"#,
        r#"tilewright_requests_total{method="GET",route="unknown",status="404"} 1"#,
        r#"tilewright_request_seconds_count{route="/v1/2048/games"} 1"#,
        r#"tilewright_log_entries_total{game="2048"} 2"#,
        r#"tilewright_games_in_memory{game="2048"} 1"#,
        r#"tilewright_searches{state="waiting"} 0"#,
        r#"tilewright_jobs{status="running"} 0"#,
        "tilewright_spectators 1",
        "tilewright_bot_games 0",
    ];
    let text = server.get("/metrics").await.ok().as_str().unwrap().to_owned();
    for line in wanted {
        assert!(text.lines().any(|own| own == line), "{line} is not in {text}");
    }
}

#[tokio::test]
async fn a_requests_id_is_in_its_answer_and_in_the_json_log() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = tilewright();
    command.args(["--listen", "127.0.0.1:0", "--log-format", "json", "--database"]);
    command.arg(format!("sqlite://{}", folder.path().join("games.db").display()));
    let mut process = command
        .env("RUST_LOG", "tilewright::http=debug")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (url, client) = (
        address.replace("listening on ", "") + "/v1/2048/bots",
        reqwest::Client::builder().no_proxy().build().unwrap(),
    );
    let mut ids = Vec::new();
    for given in ["from-the-proxy", "not \"plain\""] {
        let reply = Reply::to(client.get(&url).header("x-request-id", given)).await;
        ids.push(reply.headers["x-request-id"].to_str().unwrap().to_owned());
    }
    process.kill().unwrap();
    let log = String::from_utf8(process.wait_with_output().unwrap().stderr).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(ids[0] == "from-the-proxy" && ids[1].len() == 32, "{ids:?}");
    assert_eq!(json!([lines[0]["span"]["id"], lines[1]["span"]["id"]]), json!(ids));
    assert_eq!(
        json!([lines[0]["span"]["route"], lines[0]["status"]]),
        json!(["/v1/2048/bots", 200])
    );
}
