use futures_util::future::join_all;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use super::cluster;
use crate::harness::{Job, Postgres, Server, Worker, eventually, signal};

const ONE_WORKER: [&str; 2] = ["--workers", "1"];

fn bench() -> Value {
    json!({ "kind": "bench", "game": "2048", "bot": "heuristic", "depth": 4, "games": 24, "max_moves": 200, "seed": 5, "replays": true })
}

/// All that does not depend on the clock or the machine.
async fn outcome(node: &Server, job: &Job) -> (Value, Vec<u8>) {
    let mut result = node.result(job).await;
    let is_timing = |name: &str| name.contains("second") || name == "threads";
    result.as_object_mut().unwrap().retain(|name, _| !is_timing(name));
    (result, node.file(job, "replays.jsonl").await)
}

async fn until_running(node: &Server, count: u64) {
    eventually("the node's workers are counted", async || {
        (node.get("/readyz").await.ok()["running"] == count).then_some(())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_benchmark_over_two_nodes_of_which_one_is_killed_gives_the_result_of_one() {
    let alone = Server::start();
    let expected = outcome(&alone, &alone.submit(bench()).await).await;

    // The job's own run is on the first, which is alone until then; so one round kills that, and one a helper.
    for victim in [0, 1] {
        let database = Postgres::fresh();
        // It is stopped in mid-search, on a busy machine for longer than a search may take by default.
        let flags = [ONE_WORKER, ["--max-search-ms", "3600000"]].concat();
        let mut nodes = vec![Server::on(&database.url(), &flags)];
        let job = nodes[0].submit(bench()).await;
        until_running(&nodes[0], 1).await;
        signal(&nodes[0].process, "STOP");
        nodes.push(Server::on(&database.url(), &ONE_WORKER));
        signal(&nodes[0].process, "CONT");

        until_running(&nodes[1], 1).await;
        let halfway =
            nodes[1].job_when(&job, |job| job["progress"]["done"].as_u64() >= Some(8)).await;
        assert_eq!(halfway["status"], "running");
        until_running(&nodes[victim], 1).await;
        nodes.remove(victim).kill();
        let (result, replays) = outcome(&nodes[0], &job).await;
        assert_eq!(result, expected.0, "with node {victim} killed");
        assert!(replays == expected.1, "the replays differ with node {victim} killed");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_split_benchmark_that_is_cancelled_keeps_its_games_and_frees_every_node() {
    let (nodes, _database) = cluster(&ONE_WORKER);
    let mut fields = bench();
    fields["games"] = json!(100_000);
    let job = nodes[0].submit(fields).await;
    for node in &nodes {
        until_running(node, 1).await;
    }
    nodes[1].job_when(&job, |job| job["progress"]["done"].as_u64() >= Some(2)).await;
    let ended = nodes[1].cancel(&job).await;
    let replays = String::from_utf8(nodes[0].file(&job, "replays.jsonl").await).unwrap();
    assert_eq!(
        (&ended["status"], &ended["result"]["games"]),
        (&json!("cancelled"), &json!(replays.lines().count()))
    );
    assert_eq!(ended["result"]["threads"], 2);
    for node in &nodes {
        until_running(node, 0).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_worker_takes_the_jobs_that_a_server_has_no_room_for_and_they_outlive_it() {
    let database = Postgres::fresh();
    let server = Server::on(&database.url(), &["--workers", "1", "--jobs-at-once", "1"]);
    let evolve = json!({ "kind": "evolve", "game": "blocks", "rules": "sz", "seconds": 3600 });
    let first = server.submit(evolve.clone()).await;
    server.job_when(&first, |job| job["status"] == "running").await;

    let (second, worker) = (server.submit(evolve).await, Worker::on(&database.url(), &ONE_WORKER));
    let model = server.job_when(&second, |job| job["progress"]["model"].is_string()).await["progress"]["model"].take();
    let query = json!({ "rules": "sz", "piece": "S", "model": model });
    assert_eq!(server.post("/v1/blocks/best-move", query).await.ok()["bot"], "patterns");

    drop(worker);
    server.cancel(&first).await;
    let left_at = server.get(&second.path).await.ok()["progress"]["done"].as_u64();
    server.job_when(&second, |job| job["progress"]["done"].as_u64() > left_at).await;
    assert!(server.cancel(&second).await["result"].is_object());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_small_benchmark_does_not_wait_for_one_that_has_every_worker() {
    let database = Postgres::fresh();
    let node = Server::on(&database.url(), &ONE_WORKER);
    node.submit(json!({ "kind": "bench", "game": "2048", "games": 100_000 })).await;
    until_running(&node, 1).await;
    let small = node.submit(json!({ "kind": "bench", "game": "2048", "bot": "random" })).await;
    assert_eq!(node.result(&small).await["games"], 10);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_job_goes_on_when_a_start_arrives_late_from_a_node_that_has_gone() {
    let database = Postgres::fresh();
    let node = Server::on(&database.url(), &ONE_WORKER);
    let job = node.submit(bench()).await;
    node.job_when(&job, |job| job["progress"]["done"].as_u64() >= Some(1)).await;
    let late_starts = "UPDATE job_ranges SET run = run + 1; UPDATE job_states SET run = run + 1";
    database.connect().await.execute(late_starts).await.unwrap();
    assert_eq!(node.result(&job).await["games"], 24);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn racing_nodes_admit_no_more_jobs_than_the_limit() {
    let (nodes, database) = cluster(&["--workers", "1", "--max-jobs", "3"]);
    // This keeps each admission open for long enough that the others overlap it.
    let slow = "CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END';
                CREATE TRIGGER pause AFTER INSERT ON job_states FOR EACH ROW EXECUTE FUNCTION pause()";
    database.connect().await.execute(slow).await.unwrap();
    let evolve = json!({ "kind": "evolve", "game": "blocks", "rules": "sz", "seconds": 3600 });
    let posts = nodes.iter().cycle().take(12).map(|node| node.post("/v1/jobs", evolve.clone()));
    let replies = join_all(posts).await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 202).count(), 3);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_whose_clock_is_an_hour_off_starts_a_job_and_holds_it_by_the_databases_time() {
    for hours in [-1, 1] {
        let database = Postgres::fresh();
        let name = database.options.get_database().unwrap();
        let skew = format!(
            "CREATE FUNCTION public.now() RETURNS timestamptz LANGUAGE sql
                 AS $$ SELECT pg_catalog.now() + interval '{hours} hours' $$;
             ALTER DATABASE {name} SET search_path = public, pg_catalog"
        );
        database.connect().await.execute(AssertSqlSafe(skew)).await.unwrap();
        let node = Server::on(&database.url(), &ONE_WORKER);
        let job = node.submit(json!({ "kind": "evolve", "game": "blocks", "seconds": 3600 })).await;
        node.job_when(&job, |job| job["status"] == "running").await;
        let is_current =
            "SELECT last_seen BETWEEN now() - interval '10 min' AND now() + interval '10 min'
                          FROM apalis.workers JOIN apalis.jobs ON lock_by = workers.id";
        let is_current = sqlx::query_scalar::<_, bool>(is_current);
        assert!(is_current.fetch_one(&mut database.connect().await).await.unwrap());
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_shuts_down_hands_back_its_job_and_its_range_and_another_finishes_them() {
    let database = Postgres::fresh();
    let mut node = Server::on(&database.url(), &ONE_WORKER);
    let job = node.submit(bench()).await;
    node.job_when(&job, |job| job["progress"]["done"].as_u64() >= Some(1)).await;
    until_running(&node, 1).await;
    node.shut_down();
    let state = "SELECT status, (SELECT sum(unsaved_starts) FROM job_ranges WHERE NOT is_over) = 0,
                     (SELECT bool_or(status = 'Pending') FROM apalis.jobs WHERE job_type = 'long')
                 FROM job_states";
    let state = sqlx::query_as(state).fetch_one(&mut database.connect().await).await;
    assert_eq!(state.ok(), Some(("running".to_owned(), true, true)));
    assert_eq!(Server::on(&database.url(), &ONE_WORKER).result(&job).await["games"], 24);
}
