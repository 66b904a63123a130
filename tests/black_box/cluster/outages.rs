use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Executor, query_scalar};

use crate::harness::{Line, MIDGAME, Postgres, Relay, Server, eventually};

async fn outage(line: Line) {
    let database = Postgres::fresh();
    let relay = Relay::to(&database);
    let (cut_off, other) = (Server::on(&relay.url, &[]), Server::on(&database.url(), &[]));
    let (game, watched) = (cut_off.create(json!({})).await, other.create(json!({})).await);
    let (mut socket, _) = cut_off.stream(&watched).await;
    let bots_game = cut_off.create(json!({ "size": 12, "bot": "random", "pace_ms": 50 })).await;
    let state = cut_off.play_on(&game, 3).await;

    relay.set(line);
    let fields = json!({ "move": state["legal_moves"][0], "seq": 3 });
    let refused = cut_off.play(&game, fields.clone()).await;
    assert_eq!(refused.headers["retry-after"], "1");
    refused.problem(503, "store_unavailable", "retry with `seq`");
    cut_off.get("/readyz").await.problem(503, "store_unavailable", "");
    cut_off.get("/healthz").await.ok();
    cut_off.best_move(json!({ "board": MIDGAME })).await.ok();
    let unheard = other.play_on(&watched, 1).await;

    relay.set(Line::Open);
    let retry = async || {
        Some(cut_off.play(&game, fields.clone()).await).filter(|reply| reply.status != 503)
    };
    let retried = eventually("it recovers", retry).await.ok();
    assert_eq!((&retried["seq"], &retried), (&json!(4), &other.state(&game).await));
    assert_eq!(socket.expect("move").await, unheard, "no notification told of this");
    let paused_at = other.state(&bots_game).await["seq"].as_u64();
    other.state_when(&bots_game, |state| state["seq"].as_u64() > paused_at).await;

    drop(other);
    let fields = json!({ "kind": "bench", "game": "2048", "bot": "random" });
    eventually("no broken connection is left", async || {
        (cut_off.post("/v1/jobs", fields.clone()).await.status == 202).then_some(())
    })
    .await;
    assert_eq!(cut_off.result(&cut_off.submit(fields).await).await["games"], 10);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn with_the_database_down_moves_are_refused_and_the_node_recovers_by_itself() {
    outage(Line::Down).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_move_whose_commit_is_never_answered_is_refused_and_its_retry_applies_once() {
    outage(Line::Deaf).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_bot_starts_though_the_commit_that_seated_it_was_never_answered() {
    let database = Postgres::fresh();
    let relay = Relay::to(&database);
    let (cut_off, other) = (Server::on(&relay.url, &[]), Server::on(&database.url(), &[]));
    let game = cut_off.create(json!({})).await;
    // So that every connection has the statement prepared, and sends it without waiting for an answer.
    cut_off.play_on(&game, 20).await;
    relay.set(Line::Deaf);
    let (refused, ()) = tokio::join!(cut_off.amend(&game, json!({ "bot": "random" })), async {
        other.state_when(&game, |state| state["bot"] == "random").await;
        relay.set(Line::Open);
    });
    refused.problem(503, "store_unavailable", "");
    other.state_when(&game, |state| state["move_count"].as_u64() > Some(20)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn behind_a_held_lock_changes_are_refused_and_no_backend_is_left_waiting() {
    let database = Postgres::fresh();
    let mut node = Server::on(&database.url(), &[]);
    let game = node.create(json!({})).await;
    let (mut holder, mut observer) = (database.connect().await, database.connect().await);
    let mut waiting = async || -> i64 {
        let count = "SELECT count(*) FROM pg_stat_activity
                     WHERE datname = current_database() AND wait_event_type = 'Lock'";
        query_scalar(count).fetch_one(&mut observer).await.unwrap()
    };
    let fields = json!({ "move": game.first_state["legal_moves"][0], "seq": 0 });
    let lock = "BEGIN; LOCK TABLE games";

    holder.execute(lock).await.unwrap();
    for _ in 0..2 {
        let lists = join_all([(); 4].map(|()| node.get("/v1/2048/games")));
        let (lists, moved, made, best) = tokio::join!(
            lists,
            node.play(&game, fields.clone()),
            node.post("/v1/2048/games", json!({})),
            node.best_move(json!({ "board": MIDGAME })),
        );
        for reply in lists.into_iter().chain([moved, made]) {
            reply.problem(503, "store_unavailable", "");
        }
        best.ok();
    }
    let left = waiting().await;
    assert!(left <= 4, "{left} are waiting, more than the node's own polling explains");
    holder.execute("COMMIT").await.unwrap();
    assert_eq!(node.play(&game, fields).await.ok()["seq"], 1);

    holder.execute(lock).await.unwrap();
    eventually("the node's polling waits", async || (waiting().await > 0).then_some(())).await;
    node.kill();
    eventually("its backends give up", async || (waiting().await == 0).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_is_not_ready_while_its_database_refuses_writes() {
    let database = Postgres::fresh();
    let (node, mut operator) = (Server::on(&database.url(), &[]), database.connect().await);
    let reconnect = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                     WHERE datname = current_database() AND application_name = 'tilewright'";
    for (is_read_only, status) in [("off", 200), ("on", 503), ("off", 200)] {
        database.set_default("default_transaction_read_only", is_read_only).await;
        operator.execute(reconnect).await.unwrap();
        let has_it = async || (node.get("/readyz").await.status == status).then_some(());
        eventually("its readiness follows", has_it).await;
    }
}
