//! Databases that earlier releases made.

use std::fs;

use apalis_postgres::PostgresStorage;
use serde_json::{Value, json};
use sqlx::{Connection, Executor, PgConnection, SqliteConnection};

use crate::harness::{Game, Job, Postgres, Server};

/// Every later release must open this database whole. Neither file is ever to be changed.
#[tokio::test]
async fn a_database_of_schema_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.db"), include_bytes!("../data/schema-1.db")).unwrap();
    let server = Server::in_folder(folder, &[]);
    let kept: Vec<Value> = include_str!("../data/schema-1.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        server.get("/v1/2048/games").await.ok()["games"].as_array().unwrap().len(),
        kept.len()
    );
    for record in kept {
        let path = format!("/v1/2048/games/{}", record["state"]["id"].as_str().unwrap());
        let game = game_at(path, &record);
        assert_keeps(&server.state(&game).await, &record["state"], &game.path);
        server.amend(&game, json!({ "bot": null })).await.ok();
        server.undo(&game, json!({})).await.ok();
        assert_eq!(
            server.play_on(&game, 1).await["board"],
            record["board_after_undo_and_first_legal_move"]
        );
    }
}

/// The same, with blocks, a model, and jobs that were under way.
#[tokio::test]
async fn a_database_of_schema_3_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.db"), include_bytes!("../data/schema-3.db")).unwrap();
    let server = Server::in_folder(folder, &["--jobs-at-once", "3"]);
    let kept: Value = serde_json::from_str(include_str!("../data/schema-3.json")).unwrap();
    let states = [
        ("blocks/games", &kept["games"][0]),
        ("blocks/games", &kept["games"][1]),
        ("jobs", &kept["finished_job"]),
    ];
    for (place, record) in states {
        let state = server.get(&format!("/v1/{place}/{}", text(&record["id"]))).await.ok();
        assert_keeps(&state, record, place);
    }
    let path = format!("/v1/blocks/games/{}", text(&kept["games"][0]["id"]));
    server.play(&game_at(path, &kept), json!({ "move": { "touch": [2, 0] } })).await.ok();

    resume_jobs(&server, &kept).await;
}

/// The same, with both games, a bot at play, a leaderboard and a job's file.
#[tokio::test]
async fn a_database_of_schema_4_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.db"), include_bytes!("../data/schema-4.db")).unwrap();
    go_on(&Server::in_folder(folder, &[]), include_str!("../data/schema-4.json")).await;
}

/// The same rows as a node that was killed left them, with a benchmark that it had split.
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_postgres_database_of_schema_1_opens() {
    let database = Postgres::fresh();
    load_schema_1(&database).await;
    go_on(&Server::on(&database.url(), &[]), include_str!("../data/postgres-1.json")).await;
}

async fn load_schema_1(database: &Postgres) -> PgConnection {
    const QUEUE_SCHEMA: i64 = 20260902075949;
    let mut connection = database.connect().await;
    sqlx::migrate!("migrations/postgres").run_to(1, &mut connection).await.unwrap();
    PostgresStorage::migrations().run_to(QUEUE_SCHEMA, &mut connection).await.unwrap();
    connection.execute(include_str!("../data/postgres-1.sql")).await.unwrap();
    connection
}

/// A review then kept its game as a replay, and each judged move with its position.
#[tokio::test]
async fn a_review_that_was_half_done_under_schema_4_finishes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db");
    fs::write(&path, include_bytes!("../data/schema-4.db")).unwrap();
    let mut connection = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    let request =
        json!({ "kind": "review", "game": "2048", "game_id": uuid::Uuid::nil(), "depth": 1 });
    let convert = "UPDATE job_states SET request = $1, checkpoint = NULL WHERE request LIKE '%evolve%' RETURNING id";
    let convert = sqlx::query_scalar(convert).bind(request.to_string());
    let id: uuid::Uuid = convert.fetch_one(&mut connection).await.unwrap();
    let replay: Value = serde_json::from_str(include_str!("../data/replay-v1.json")).unwrap();
    let judged = json!({
        "number": 1, "position": { "board": replay["start"]["board"] }, "move": replay["steps"][0]["move"],
        "best": "up", "value": 1.5, "best_value": 4.0, "cost": 2.5, "stake": null,
    });
    for (name, content) in [(".input", &replay), (".items", &judged)] {
        let insert =
            sqlx::query("INSERT INTO job_files VALUES ($1, $2, 0, $3)").bind(id).bind(name);
        insert.bind(content.to_string().into_bytes()).execute(&mut connection).await.unwrap();
    }
    connection.close().await.unwrap();

    let job = Job { path: format!("/v1/jobs/{id}"), token: String::new() };
    let review = Server::in_folder(folder, &[]).result(&job).await;
    assert_eq!(review["moves"][0]["position"], judged["position"]);
    assert!(review["moves"][0]["chance"].is_number(), "the move is judged again: {review}");
    let moves = |list: &Value| {
        list.as_array().unwrap().iter().map(|own| own["move"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves(&review["moves"]), moves(&replay["steps"]));
}

/// Makes the result, the two replays and the models of a fixture larger than a chunk.
macro_rules! enlarge {
    ($connection:expr) => {{
        let (text, file) = large_values();
        let result = sqlx::query("UPDATE job_states SET result = $1 WHERE status = 'done'");
        result.bind(json!({ "text": text }).to_string()).execute(&mut $connection).await.unwrap();
        for sql in [
            "UPDATE job_files SET content = $1 WHERE name = 'replays.jsonl'",
            "UPDATE models SET content = $1",
        ] {
            sqlx::query(sql).bind(&file).execute(&mut $connection).await.unwrap();
        }
        let ids = "SELECT id, hash FROM job_states, models WHERE status = 'done' LIMIT 1";
        sqlx::query_as(ids).fetch_one(&mut $connection).await.unwrap()
    }};
}

/// Text whose characters straddle chunks, and a file of five chunks and a byte.
fn large_values() -> (String, Vec<u8>) {
    ("█×".repeat(150_000), (0..=5 << 18).map(|place| (place % 251) as u8).collect())
}

async fn assert_large_values_are_whole(server: &Server, (job, model): (uuid::Uuid, Vec<u8>)) {
    let ((text, file), path) = (large_values(), format!("/v1/jobs/{job}"));
    assert!(server.get(&path).await.ok()["result"] == json!({ "text": text }));
    assert!(server.download(&format!("{path}/files/replays.jsonl")).await == file.repeat(2));
    assert!(server.download(&format!("/v1/blocks/models/{}", hex::encode(model))).await == file);
}

#[tokio::test]
async fn large_results_files_and_models_of_schema_4_stay_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db");
    fs::write(&path, include_bytes!("../data/schema-4.db")).unwrap();
    let mut connection = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    let ids = enlarge!(connection);
    connection.close().await.unwrap();
    assert_large_values_are_whole(&Server::in_folder(folder, &[]), ids).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn large_results_files_and_models_of_postgres_schema_1_stay_whole() {
    let database = Postgres::fresh();
    let mut connection = load_schema_1(&database).await;
    let ids = enlarge!(connection);
    assert_large_values_are_whole(&Server::on(&database.url(), &[]), ids).await;
}

/// Checks all that the release which made a database answered, and then carries on its games and jobs.
async fn go_on(server: &Server, kept: &str) {
    let listed = server.get("/v1/blocks/games").await.ok()["games"].take();
    let played: Vec<_> =
        listed.as_array().unwrap().iter().filter(|own| own["last"].is_object()).collect();
    assert!(!played.is_empty());
    for state in played {
        let gained = [
            &state["incoming"],
            &state["attack"],
            &state["last"]["attack"],
            &state["last"]["risen"],
        ];
        assert_eq!(gained, [0; 4]);
    }
    let kept: Value = serde_json::from_str(kept).unwrap();
    for (path, answer) in kept["answers"].as_object().unwrap() {
        assert_keeps(&server.get(path).await.ok(), answer, path);
    }
    for record in kept["games"].as_array().unwrap() {
        let game = game_at(text(&record["path"]), record);
        server.undo(&game, json!({})).await.ok();
        let replayed = server.play(&game, json!({ "move": record["last_move"] })).await.ok();
        let before = &kept["answers"][&game.path];
        for field in ["board", "field", "queue", "score"] {
            assert_eq!(replayed[field], before[field], "{field} of {}", game.path);
        }
    }
    let bots = game_at(text(&kept["bot_game"]["path"]), &kept["bot_game"]);
    let stored = server.state(&bots).await["seq"].as_u64();
    assert!(stored >= kept["bot_game"]["seq"].as_u64());
    server.state_when(&bots, |state| state["seq"].as_u64() > stored).await;
    resume_jobs(server, &kept).await;
}

async fn resume_jobs(server: &Server, kept: &Value) {
    for record in kept["unfinished_jobs"].as_array().unwrap() {
        let job = Job {
            path: format!("/v1/jobs/{}", text(&record["id"])),
            token: text(&record["token"]),
        };
        let stored = server.get(&job.path).await.ok()["progress"]["done"].as_u64();
        assert!(stored >= record["done"].as_u64());
        server.job_when(&job, |job| job["progress"]["done"].as_u64() > stored).await;
        assert!(server.cancel(&job).await["result"].is_object());
    }
}

/// A later release may add fields, at any depth.
fn assert_keeps(found: &Value, kept: &Value, place: &str) {
    match (found, kept) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(name, own)| assert_keeps(&found[name], own, place));
        }
        (Value::Array(found), Value::Array(kept)) if found.len() == kept.len() => {
            found.iter().zip(kept).for_each(|(found, kept)| assert_keeps(found, kept, place));
        }
        _ => assert_eq!(found, kept, "in {place}"),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn game_at(path: String, record: &Value) -> Game {
    Game { path, token: text(&record["token"]), first_state: Value::Null }
}
