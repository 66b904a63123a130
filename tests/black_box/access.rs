//! Who may ask what: host names, keys, and pages on other origins.

use reqwest::Method;
use serde_json::json;

use crate::harness::{KEY, Reply, Server, exhaust};

#[tokio::test]
async fn a_private_server_answers_only_to_its_own_names() {
    let job = json!({ "kind": "bench", "game": "2048", "bot": "random" });
    let server = Server::with(&["--allowed-host", "Games.lan"]);
    let submit = |host: &str| {
        let request = server.request(Method::POST, "/v1/jobs").json(&job).header("host", host);
        Reply::to(request.header("origin", format!("http://{host}")))
    };
    for host in
        ["games.example", "localhost.example:2048", "127.0.0.1.example", "games.lan.example"]
    {
        submit(host).await.problem(403, "forbidden_host", "--allowed-host");
    }
    for host in ["localhost:2048", "app.localhost", "[::1]:2048", "192.0.2.1", "GAMES.lan.:80"] {
        assert_eq!(submit(host).await.status, 202, "{host}");
    }

    for (flags, status) in [
        (&[][..], 403),
        (&["--allowed-host", "*"], 200),
        (&["--public"], 200),
        (&["--public", "--allowed-host", "other.example"], 403),
    ] {
        let server = Server::with(flags);
        let list = server.request(Method::GET, "/v1/2048/games").header("host", "games.example");
        assert_eq!(Reply::to(list).await.status, status, "{flags:?}");
    }
}

#[tokio::test]
async fn a_key_that_is_set_is_required_and_public_metrics_need_one() {
    Server::with(&["--public"]).get("/metrics").await.problem(403, "feature_disabled", "--api-key");
    for flags in [&["--api-key", KEY][..], &["--api-key", KEY, "--public"]] {
        let server = Server::with(flags);
        for (method, path, status_with_key) in [
            (Method::POST, "/v1/jobs", 422),
            (Method::POST, "/v1/blocks/models", 400),
            (Method::GET, "/metrics", 200),
        ] {
            let request = || server.request(method.clone(), path);
            Reply::to(request()).await.problem(401, "missing_token", "X-API-Key");
            assert_eq!(Reply::to(request().header("x-api-key", KEY)).await.status, status_with_key);
        }
        server.create(json!({})).await;
    }
}

#[tokio::test]
async fn a_page_on_another_origin_plays_on_a_ration_and_lists_nothing_private() {
    let page = ("origin", "https://front.example");
    for (name, value) in [page, ("sec-fetch-site", "cross-site")] {
        let server = Server::with(&["--move-rate", "1"]);
        let from_page = |method, path: &str| server.request(method, path).header(name, value);
        let job = server.submit(json!({ "kind": "bench", "game": "2048", "bot": "random" })).await;
        for path in ["/v1/2048/games", "/v1/blocks/leaderboard", &job.path] {
            let reply = Reply::to(from_page(Method::GET, path)).await;
            if name == "origin" {
                reply.problem(403, "forbidden_origin", "--cors-origin");
            } else {
                reply.ok();
            }
        }
        Reply::to(from_page(Method::GET, "/v1/2048/best-move?board=2,2/0,0&bot=random")).await.ok();
        let game = Reply::to(from_page(Method::POST, "/v1/2048/games")).await.game();
        exhaust(|| server.request(Method::GET, &game.path).header(name, value)).await;
        server.state(&game).await;
    }

    for flags in [&["--public"][..], &["--cors-origin", page.1, "--move-rate", "1"]] {
        let server = Server::with(flags);
        for _ in 0..20 {
            Reply::to(server.request(Method::GET, "/v1/2048/games").header(page.0, page.1))
                .await
                .ok();
        }
    }
}

#[tokio::test]
async fn a_request_is_charged_by_its_route_however_its_path_ends() {
    let server = Server::with(&["--public", "--move-rate", "1", "--search-rate", "0"]);
    for path in ["/v1/2048/games/hint", "/v1/2048/models/move"] {
        exhaust(|| server.request(Method::GET, path)).await.problem(429, "rate_limited", "moves");
    }
    server.best_move(json!({ "board": "2,2/0,0", "bot": "random" })).await.ok();
}
