//! What a server tells its operator.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Reply, Server, tilewright};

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

#[test]
fn health_exits_with_0_only_while_the_server_is_ready() {
    let mut server = Server::start();
    let anywhere = server.address.replace("127.0.0.1", "0.0.0.0");
    let health = || {
        tilewright()
            .arg("health")
            .env("TILEWRIGHT_LISTEN", &anywhere)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(health(), Some(0));
    server.kill();
    assert_eq!(health(), Some(4));
}

#[test]
fn no_secret_of_a_database_url_is_logged() {
    let hangs_up = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = hangs_up.local_addr().unwrap();
    std::thread::spawn(move || hangs_up.accept().map(drop));
    let url = format!("postgres://me:hidden@{address}/games?password=hidden");
    let output =
        tilewright().env("RUST_LOG", "trace").args(["worker", "--database", &url]).output();
    let log = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(log.contains(&format!("{address}/games")) && !log.contains("hidden"), "{log}");
}
