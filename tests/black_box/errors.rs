//! Bad requests, and requests from other origins.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Reply, Server};

#[tokio::test]
async fn a_bad_query_has_its_cause_and_place_named() {
    let server = Server::start();
    for (mut query, code, words) in [
        (
            json!({ "board": [[2, 4, 8], [0, 64, 6]] }),
            "invalid_board",
            "row 2, column 3: 6 is not a power of two",
        ),
        (json!({ "board": null }), "invalid_board", "not null"),
        (json!({ "format": "octal" }), "invalid_request", "format: unknown variant `octal`"),
        (
            json!({ "four_probability": 1.5 }),
            "invalid_rules",
            "four_probability: 1.5 is not from 0 to 1",
        ),
        (
            json!({ "bot": "deep blue" }),
            "invalid_request",
            "bot: \"deep blue\" is not one of random,",
        ),
        (
            json!({ "depth": 0 }),
            "invalid_request",
            "depth: invalid value: integer `0`, expected a whole number from 1 to 64",
        ),
        (json!({ "depth": 65 }), "invalid_request", "from 1 to 64"),
        (json!({ "depth": 1.5 }), "invalid_request", "depth: "),
        (json!({ "nodes": -1 }), "invalid_request", "nodes: "),
        (json!({ "time_ms": "soon" }), "invalid_request", "time_ms: "),
        (json!({ "depth": 2, "nodes": 9 }), "invalid_request", "not both `depth` and `nodes`"),
        (json!({ "dept": 2 }), "invalid_request", "unknown field \"dept\"; the fields are board,"),
    ] {
        query.as_object_mut().unwrap().entry("board").or_insert("2,2/0,0".into());
        server.best_move(query).await.problem(422, code, words);
    }
    server.best_move(json!({})).await.problem(422, "invalid_request", "missing field `board`");
    server.best_move(json!([[2, 2], [0, 0]])).await.problem(
        422,
        "invalid_request",
        "a JSON object",
    );
    for (query, code, words) in [
        ("depth=deep", "invalid_request", "depth: "),
        ("depth=1&depth=2", "invalid_request", "duplicate field `depth`"),
        ("four_probability=NaN", "invalid_rules", "four_probability: NaN"),
    ] {
        server
            .get(&format!("/v1/2048/best-move?board=2,2/0,0&{query}"))
            .await
            .problem(422, code, words);
    }
}

#[tokio::test]
async fn a_bad_creation_makes_no_game() {
    let server = Server::start();
    for (fields, code, words) in [
        (json!({ "size": 1 }), "invalid_rules", "size: 1 is not from 2 to 16"),
        (json!({ "rows": 4, "cols": 17 }), "invalid_rules", "cols: 17"),
        (json!({ "size": "big" }), "invalid_request", "expected a whole number"),
        (json!({ "rows": 4 }), "invalid_rules", "both `rows` and `cols`"),
        (json!({ "size": 4, "rows": 4, "cols": 4 }), "invalid_rules", "not both"),
        (json!({ "target": 1000 }), "invalid_rules", "target: 1000 is not a power of two"),
        (
            json!({ "size": 3, "board": "2,2/0,0" }),
            "invalid_board",
            "the board is 2×2, but the rules ask for 3×3",
        ),
        (json!({ "board": "0,0/0,0" }), "invalid_board", "no tile"),
        (json!({ "format": "hex" }), "invalid_request", "no `board`"),
        (json!({ "seed": -1 }), "invalid_request", "seed: "),
        (
            json!({ "player": "é".repeat(65) }),
            "invalid_request",
            "player: a name has at most 64 characters, not 65",
        ),
        (json!({ "player": "" }), "invalid_request", "player: a name cannot be blank"),
        (
            json!({ "player": " \u{a0}\u{200b}\u{3164}\u{ffa0}\u{34f}\u{2800}\u{e0020}" }),
            "invalid_request",
            "cannot be blank",
        ),
        (json!({ "player": "a\u{0}b" }), "invalid_request", "player: character 2"),
        (json!({ "pace_ms": 5 }), "invalid_request", "needs a `bot`"),
        (json!({ "depth": 2 }), "invalid_request", "needs a `bot`"),
        (json!({ "bot": "snake", "time_ms": 5001 }), "invalid_request", "limit of 5000"),
    ] {
        server.post("/v1/2048/games", fields).await.problem(422, code, words);
    }
    assert_eq!(server.get("/v1/2048/games").await.ok()["games"], json!([]));
    server.create(json!({ "player": "é".repeat(64) })).await;
}

#[tokio::test]
async fn a_bad_change_changes_nothing() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    for (fields, words) in [
        (json!({}), "missing field `move`"),
        (json!({ "move": 0 }), "move: 0 is refused"),
        (json!({ "move": "north" }), "expected up, down, left or right"),
        (json!({ "move": "up", "seq": -1 }), "seq: "),
    ] {
        server.play(&game, fields).await.problem(422, "invalid_request", words);
    }
    server.undo(&game, json!({ "count": 2 })).await.problem(422, "invalid_request", "\"count\"");
    server.amend(&game, json!({ "player": "a", "bot": "nobody" })).await.problem(
        422,
        "invalid_request",
        "\"nobody\"",
    );
    server.amend(&game, json!({ "size": 5 })).await.problem(422, "invalid_request", "\"size\"");
    server.hint(&game, "bot=nobody").await.problem(422, "invalid_request", "\"nobody\"");
    assert_eq!(server.state(&game).await, game.first_state);
}

#[tokio::test]
async fn every_other_error_is_a_problem_too() {
    let server = Server::start();
    let post =
        |body: Vec<u8>| Reply::to(server.request(Method::POST, "/v1/2048/best-move").body(body));
    post(b"{\"board\":\n}".into()).await.problem(400, "malformed", "line 2 column 1");
    post(b"\xff\xfe".into()).await.problem(400, "malformed", "not JSON");
    post(vec![b'['; 5000]).await.problem(400, "malformed", "recursion limit");
    post(vec![b' '; 3 << 20]).await.problem(413, "too_large", "1 MiB");
    server.post("/v1/2048/best-move?depth=1", json!({})).await.problem(
        422,
        "invalid_request",
        "in the body",
    );

    let get_with_body = server.request(Method::GET, "/v1/2048/games").body(r#"{"limit":1}"#);
    Reply::to(get_with_body).await.problem(422, "invalid_request", "in the URL");

    for path in ["/nowhere", "/v1/chess/games", "/docs/nothing.js"] {
        server.get(path).await.problem(404, "not_found", path);
    }
    for id in ["7", "%ff", "00000000-0000-0000-0000-000000000000"] {
        server.get(&format!("/v1/2048/games/{id}")).await.problem(404, "not_found", "no such game");
    }
    let put = Reply::to(server.request(Method::PUT, "/v1/2048/games")).await;
    assert!(put.headers["allow"].to_str().unwrap().contains("POST"));
    put.problem(405, "method_not_allowed", "PUT");
    server.get("/v1/2048/watch").await.problem(400, "malformed", "WebSocket");
    for (query, words) in [
        ("limit=0", "limit: "),
        ("status=won", "status: "),
        ("cursor=x", "cursor: "),
        ("page=2", "\"page\""),
    ] {
        server.get(&format!("/v1/2048/games?{query}")).await.problem(422, "invalid_request", words);
    }
}

#[tokio::test]
async fn any_origin_may_call_by_default() {
    let server = Server::start();
    let from_page =
        |method, path| server.request(method, path).header("Origin", "https://front.example");
    let preflight = from_page(Method::OPTIONS, "/v1/2048/games/any/moves")
        .header("Access-Control-Request-Method", "POST")
        .header("Access-Control-Request-Headers", "authorization,idempotency-key");
    let preflight = Reply::to(preflight).await;
    assert_eq!(preflight.status, 200);
    assert_eq!(preflight.headers["access-control-allow-headers"], "authorization,idempotency-key");
    assert_eq!(preflight.headers["access-control-allow-methods"], "GET,POST,PATCH,DELETE");
    for path in ["/v1/2048/games", "/nowhere"] {
        let headers = Reply::to(from_page(Method::POST, path)).await.headers;
        assert_eq!(headers["access-control-allow-origin"], "*");
        assert_eq!(headers["access-control-expose-headers"], "retry-after,location,x-request-id");
    }
}

#[tokio::test]
async fn listed_origins_keep_other_pages_from_requests_and_sockets() {
    let server =
        Server::with(&["--cors-origin", "https://Front.example:443/,http://localhost:3000"]);
    let create = |origin: &str| {
        Reply::to(server.request(Method::POST, "/v1/2048/games").header("Origin", origin))
    };
    let refused = create("https://other.example").await;
    assert!(!refused.headers.contains_key("access-control-allow-origin"));
    refused.problem(403, "forbidden_origin", "--cors-origin");
    assert_eq!(server.get("/v1/2048/games").await.ok()["games"], json!([]));

    assert_eq!(
        create("https://front.example").await.headers["access-control-allow-origin"],
        "https://front.example"
    );
    let stream = create(&format!("http://{}", server.address)).await.game().path + "/stream";
    assert_eq!(
        server.try_socket(&stream, Some("https://other.example")).await.err().unwrap()["code"],
        "forbidden_origin"
    );
    assert!(server.try_socket(&stream, Some("http://localhost:3000")).await.is_ok());
}
