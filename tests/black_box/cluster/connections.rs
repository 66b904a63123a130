//! The ways in which a node reaches PostgreSQL.

use serde_json::json;

use crate::harness::{Postgres, Server, tilewright};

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
