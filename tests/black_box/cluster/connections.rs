//! The ways in which a node reaches PostgreSQL.

use std::fs;
use std::net::TcpListener;
use std::process::{Child, Command};

use serde_json::json;
use sqlx::ConnectOptions;
use tempfile::TempDir;
use tokio::net::TcpStream;

use crate::harness::{Postgres, Server, eventually, tilewright};

/// The exit code and the error of a worker that must not start.
fn refusal(url: &str, variables: &[(&str, &str)]) -> (Option<i32>, String) {
    let mut worker = tilewright();
    let output = worker
        .args(["worker", "--database", url])
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_mistyped_variable_is_refused_before_connecting() {
    for variable in [("PGSSLMODE", "verify_full"), ("PGPORT", "54x32"), ("PGSSLROOTCERT", "ca.crt")]
    {
        let (code, error) = refusal("postgres:///games?host=/no/such/folder", &[variable]);
        assert!(code == Some(2) && error.contains(variable.0), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_certificate_from_a_private_ca_is_trusted_only_with_sslrootcert_and_for_its_own_host() {
    let (database, ca) = (Postgres::fresh(), std::env::var("TEST_POSTGRES_CA").unwrap());
    let verified = database.url() + "&sslmode=verify-full";
    for (options, words) in [
        ("host=localhost".into(), "UnknownIssuer"),
        (format!("sslrootcert={ca}"), "not valid for name"),
    ] {
        let (code, error) = refusal(&format!("{verified}&{options}"), &[]);
        assert!(code == Some(4) && error.contains(words), "{error}");
    }
    let node = Server::on(&format!("{verified}&host=localhost&sslrootcert={ca}"), &[]);
    assert_eq!(node.play_on(&node.create(json!({})).await, 1).await["seq"], 1);
}

/// With its default settings, of which session mode is one.
struct PgBouncer {
    process: Child,
    url: String,
    _folder: TempDir,
}

impl PgBouncer {
    async fn before(Postgres { options }: &Postgres) -> Self {
        let folder = TempDir::new().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let (host, port, user) = (options.get_host(), options.get_port(), options.get_username());
        let settings = format!(
            "[databases]\n* = host={host} port={port} user={user}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n",
            address.port()
        );
        let file = folder.path().join("pgbouncer.ini");
        fs::write(&file, settings).unwrap();
        let mut command = Command::new("pgbouncer");
        // It refuses to run as root.
        if std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0 {
            command.args(["--user", "nobody"]);
        }
        let process = command.arg("--quiet").arg(file).spawn().expect("pgbouncer is on the PATH");
        eventually("PgBouncer listens", async || TcpStream::connect(address).await.ok()).await;
        let url = options.clone().host("127.0.0.1").port(address.port()).to_url_lossy().into();
        Self { process, url, _folder: folder }
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and PgBouncer"]
async fn a_node_migrates_plays_and_runs_jobs_through_pgbouncer() {
    let database = Postgres::fresh();
    let pooler = PgBouncer::before(&database).await;
    let (pooled, direct) = (Server::on(&pooler.url, &[]), Server::on(&database.url(), &[]));
    let game = pooled.create(json!({})).await;
    let (mut socket, _) = pooled.stream(&game).await;
    for node in [&pooled, &direct] {
        assert_eq!(node.play_on(&game, 1).await, socket.expect("move").await);
    }
    drop(direct);
    let job = pooled.submit(json!({ "kind": "bench", "game": "2048", "bot": "random" })).await;
    assert_eq!(pooled.result(&job).await["games"], 10);
    pooled.get("/readyz").await.ok();
}
