//! The layout of `docker/compose.cluster.yaml` as plain processes, with its `nginx.conf` unchanged.

use std::fs;
use std::net::TcpListener;
use std::process::{Child, Command};

use reqwest::Method;
use serde_json::json;
use tempfile::TempDir;
use tokio::net::TcpStream;

use super::cluster;
use crate::harness::{Reply, Server, eventually, signal};

const KEY: &str = "a-key-for-these-tests";

struct Nginx {
    process: Child,
    address: String,
    _folder: TempDir,
}

impl Nginx {
    async fn before(nodes: &[Server]) -> Self {
        let folder = TempDir::new().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let nodes_conf = include_str!("../../../docker/nginx/nodes.conf")
            .replace("172.28.48.11:2048", &nodes[0].address)
            .replace("172.28.48.12:2048", &nodes[1].address);
        assert!(!nodes_conf.contains("172."), "{nodes_conf}");
        for (name, text) in [
            ("nginx.conf", include_str!("../../../docker/nginx/nginx.conf").to_owned()),
            ("listen.conf", format!("listen {address};")),
            ("nodes.conf", nodes_conf),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut nginx = Command::new("nginx");
        nginx
            .args(["-e", "stderr", "-p"])
            .arg(folder.path())
            .arg("-c")
            .arg(folder.path().join("nginx.conf"));
        let process = nginx.spawn().expect("nginx is on the PATH");
        eventually("nginx listens", async || TcpStream::connect(&address).await.ok()).await;
        Self { process, address, _folder: folder }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        // A kill would leave its workers behind.
        signal(&self.process, "TERM");
        self.process.wait().unwrap();
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn nginx_keeps_a_game_on_one_node_and_goes_round_a_dead_one() {
    let (mut nodes, _database) =
        cluster(&["--public", "--trusted-proxy", "127.0.0.1", "--api-key", KEY]);
    let nginx = Nginx::before(&nodes).await;
    // Only its requests are used, which go to nginx.
    let mut client = Server::start();
    client.address.clone_from(&nginx.address);

    let game = client.create(json!({})).await;
    let (mut socket, _) = client.stream(&game).await;
    for _ in 0..10 {
        assert_eq!(client.play_on(&game, 1).await, socket.expect("move").await);
    }
    let had_every_move = async |node: &Server| {
        let metrics =
            Reply::to(node.request(Method::GET, "/metrics").header("x-api-key", KEY)).await;
        metrics.ok().as_str().unwrap().contains("tilewright_log_entries_total{game=\"2048\"} 10\n")
    };
    let home = usize::from(had_every_move(&nodes[1]).await);
    assert!(had_every_move(&nodes[home]).await);

    let from_the_page = client
        .request(Method::POST, "/v1/jobs")
        .header("origin", format!("http://{}", nginx.address));
    let job = json!({ "kind": "bench", "game": "2048", "bot": "random" });
    assert_eq!(Reply::to(from_the_page.header("x-api-key", KEY).json(&job)).await.status, 202);
    let mut large = client.replay(&game).await.to_string();
    large.push_str(&" ".repeat(2 << 20));
    Reply::to(client.request(Method::POST, "/v1/2048/replays").body(large)).await.game();
    for _ in 0..4 {
        let too_large = client.request(Method::POST, "/v1/2048/games").body(" ".repeat(8 << 20));
        Reply::to(too_large).await.problem(413, "too_large", "");
    }
    client.get("/metrics").await.problem(404, "not_found", "");

    nodes[home].kill();
    assert_eq!(client.play_on(&game, 2).await["seq"], 12);
    assert_eq!(client.stream(&game).await.1["seq"], 12);
    nodes[1 - home].kill();
    let refused = client.get(&game.path).await;
    assert_eq!(refused.headers["retry-after"], "1");
    refused.problem(503, "store_unavailable", "no node");
}

/// Only Linux has more loopback addresses than one without being asked.
#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn behind_nginx_a_terminator_is_believed_about_its_clients_and_a_client_is_not() {
    let (terminator, stranger) = ([127, 0, 0, 2], [127, 0, 0, 3]);
    let proxies = "--trusted-proxy=127.0.0.1,127.0.0.2";
    let (nodes, _database) = cluster(&["--public", proxies, "--max-client-bot-games=1"]);
    let nginx = Nginx::before(&nodes).await;
    // Each node keeps its own count, so of three games for one client at least one is refused.
    let start_games = async |peer: [u8; 4]| {
        let http =
            reqwest::Client::builder().no_proxy().local_address(std::net::IpAddr::from(peer));
        let (http, mut statuses) = (http.build().unwrap(), Vec::new());
        for client in ["192.0.2.1", "192.0.2.2", "192.0.2.3"] {
            let create = http.post(format!("http://{}/v1/2048/games", nginx.address));
            let create = create.json(&json!({ "size": 8, "bot": "random", "pace_ms": 1000 }));
            statuses.push(Reply::to(create.header("x-forwarded-for", client)).await.status);
        }
        statuses
    };
    assert_eq!(start_games(terminator).await, [201; 3]);
    assert!(start_games(stranger).await.contains(&429));
}
