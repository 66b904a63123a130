//! Who may ask what: host names, keys, and pages on other origins.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Reply, Server};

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
