//! What outlives a crash, an eviction and a failing SQLite file.

use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Output;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};
use tempfile::TempDir;

use crate::harness::{Reply, Server, eventually, race, tilewright};

#[tokio::test]
async fn an_answered_move_survives_kill_9_under_load() {
    assert!(Server::start().crash_under_load(5, 8).await > 5 * 30);
}

#[tokio::test]
async fn of_two_moves_at_one_seq_exactly_one_wins() {
    let server = Server::start();
    race([&server; 2], 25).await;
}

#[tokio::test]
async fn every_kind_of_change_survives_a_crash_and_no_secret_is_stored() {
    let mut server = Server::with(&["--fsync"]);
    let key = "a-key-that-earns-a-token";
    let create = |server: &Server| {
        Reply::to(server.request(Method::POST, "/v1/2048/games").header("Idempotency-Key", key))
    };
    let (edited, hinted, deleted) = (
        create(&server).await.game(),
        server.create(json!({})).await,
        server.create(json!({})).await,
    );
    server.play_on(&edited, 5).await;
    server.undo(&edited, json!({})).await.ok();
    let state = server.amend(&edited, json!({ "player": "名前" })).await.ok();
    server.hint(&hinted, "").await.ok();
    server.delete(&deleted).await;

    server.kill();
    for file in fs::read_dir(server.database().parent().unwrap()).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        for secret in
            [edited.token.as_bytes(), &hex::decode(&edited.token).unwrap(), key.as_bytes()]
        {
            assert!(!bytes.windows(secret.len()).any(|window| window == secret));
        }
    }
    server.crash_and_restart();
    assert_eq!(server.state(&edited).await, state);
    assert_eq!(
        server.undo(&edited, json!({ "seq": 5 })).await.ok(),
        state,
        "a repeat is still known"
    );
    assert_eq!(create(&server).await.game().token, edited.token);
    assert_eq!(server.state(&hinted).await["ranked"], false);
    assert_eq!(server.get(&deleted.path).await.status, 404);
}

#[tokio::test]
async fn an_evicted_game_comes_back_and_a_watched_one_stays() {
    let server = Server::with(&["--max-games-in-memory", "2"]);
    let watched = server.create(json!({})).await;
    let (mut socket, _) = server.stream(&watched).await;
    let games = [server.create(json!({})).await, server.create(json!({})).await];
    for round in 1..=3 {
        for game in &games {
            assert_eq!(server.play_on(game, 2).await["seq"], 2 * round);
        }
    }
    assert_eq!(server.play_on(&watched, 1).await, socket.expect("move").await);

    let _also_watched = server.stream(&games[0]).await;
    server.get(&games[1].path).await.problem(503, "overloaded", "too many games");
}

#[tokio::test]
async fn a_failed_commit_is_neither_answered_nor_broadcast_and_its_retry_applies_once() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let (mut socket, _) = server.stream(&game).await;
    let mut database =
        SqliteConnectOptions::new().filename(server.database()).connect().await.unwrap();
    let fail = "CREATE TRIGGER fail BEFORE INSERT ON log_pages BEGIN SELECT RAISE(ABORT, 'disk trouble'); END";
    database.execute(fail).await.unwrap();

    let fields = json!({ "move": game.first_state["legal_moves"][0], "seq": 0 });
    let reply = server.play(&game, fields.clone()).await;
    assert_eq!(reply.headers["retry-after"], "1");
    reply.problem(503, "store_unavailable", "retry with `seq`");
    assert_eq!(
        [&socket.expect("snapshot").await, &server.state(&game).await],
        [&game.first_state; 2]
    );
    server.best_move(json!({ "board": "2,2/0,0" })).await.ok();

    database.execute("DROP TRIGGER fail").await.unwrap();
    let state = server.play(&game, fields.clone()).await.ok();
    assert_eq!([&socket.expect("move").await, &server.play(&game, fields).await.ok()], [&state; 2]);
}

async fn until_readiness(server: &Server, status: u16) {
    let has_it = async || (server.get("/readyz").await.status == status).then_some(());
    eventually("its readiness changes", has_it).await;
}

#[tokio::test]
async fn a_server_that_has_met_damage_is_not_ready_until_the_file_is_mended() {
    let server = Server::start();
    server.create(json!({})).await;
    let mut database =
        SqliteConnectOptions::new().filename(server.database()).connect().await.unwrap();
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.unwrap();
    // Only lists read this index.
    let place = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'games_by_status'";
    let place: u64 = sqlx::query_scalar(place).fetch_one(&mut database).await.unwrap();
    let page_type = fs::read(server.database()).unwrap()[place as usize];
    let overwrite = |byte| {
        let mut file = fs::File::options().write(true).open(server.database()).unwrap();
        file.seek(SeekFrom::Start(place)).and_then(|_| file.write_all(&[byte])).unwrap();
    };

    overwrite(0xff);
    server.get("/v1/2048/games?status=live").await.problem(503, "store_unavailable", "");
    server.get("/readyz").await.problem(503, "store_unavailable", "log says why");
    server.get("/healthz").await.ok();
    overwrite(page_type);
    until_readiness(&server, 200).await;
    server.get("/v1/2048/games?status=live").await.ok();
}

/// A limit on the size of files fails writes as a full disk does, and needs no privilege.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn with_a_full_disk_moves_are_refused_and_the_server_recovers_by_itself() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let server = Server::start();
    let game = server.create(json!({})).await;
    let state = server.play_on(&game, 3).await;
    let limit_files = |current| {
        let limit = Rlimit { current, maximum: None };
        prlimit(Some(Pid::from_child(&server.process)), Resource::Fsize, limit).unwrap();
    };
    limit_files(Some(0));
    let fields = json!({ "move": state["legal_moves"][0], "seq": 3 });
    for _ in 0..3 {
        server.play(&game, fields.clone()).await.problem(503, "store_unavailable", "retry");
        server.post("/v1/2048/games", json!({})).await.problem(503, "store_unavailable", "");
        assert_eq!(server.state(&game).await, state);
        server.best_move(json!({ "board": "2,2/0,0" })).await.ok();
    }
    server.get("/readyz").await.problem(503, "store_unavailable", "log says why");
    limit_files(None);
    until_readiness(&server, 200).await;
    for _ in 0..2 {
        assert_eq!(server.play(&game, fields.clone()).await.ok()["seq"], 4);
    }
}

#[tokio::test]
async fn by_default_a_public_server_deletes_only_old_games_that_nobody_played() {
    let mut server = Server::start();
    let create = async || server.create(json!({})).await;
    let (played, undone, renamed, untouched) =
        (create().await, create().await, create().await, create().await);
    server.play_on(&played, 1).await;
    server.play_on(&undone, 1).await;
    server.undo(&undone, json!({})).await.ok();
    server.amend(&renamed, json!({ "player": "someone" })).await.ok();
    server.kill();
    let mut database =
        SqliteConnectOptions::new().filename(server.database()).connect().await.unwrap();
    database.execute("UPDATE games SET created_ms = 0, updated_ms = 0").await.unwrap();

    server.crash_and_restart_with(&["--public"]);
    eventually("the newest game expires", async || {
        let games = sqlx::query("SELECT 1 FROM games WHERE number = 4");
        games.fetch_all(&mut database).await.unwrap().is_empty().then_some(())
    })
    .await;
    for (game, status) in [(played, 200), (undone, 200), (renamed, 404), (untouched, 404)] {
        assert_eq!(server.get(&game.path).await.status, status);
    }
}

fn back_up(database: &Path, copy: &Path) -> Output {
    let url = format!("sqlite://{}", database.display());
    tilewright().arg("backup").arg(copy).args(["--database", &url]).output().unwrap()
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_every_move_answered_before_it() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    let busy = json!({ "size": 16, "bot": "random", "pace_ms": 0 });
    let bots = join_all([(); 4].map(|()| server.create(busy.clone()))).await;
    let game = server.create(json!({})).await;
    let copy = folder.path().join("games.db");
    assert!(back_up(&server.database(), &copy).status.success());
    let state = server.play_on(&game, 20).await;
    let before = join_all(bots.iter().map(|bot| server.state(bot))).await;
    assert!(back_up(&server.database(), &copy).status.success(), "it replaces an older copy");
    server.state_when(&bots[0], |state| state["seq"] != before[0]["seq"]).await;
    drop(server);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&copy.metadata().unwrap()) & 0o777, 0o600);

    let restored = Server::in_folder(folder, &[]);
    assert_eq!(restored.state(&game).await, state);
    assert_eq!(restored.play_on(&game, 1).await["seq"], 21, "its token still works");
    for (bot, before) in bots.iter().zip(before) {
        assert!(restored.state(bot).await["seq"].as_u64() >= before["seq"].as_u64());
    }
}

#[tokio::test]
async fn a_backup_neither_harms_nor_makes_a_database() {
    let (server, other, folder) = (Server::start(), Server::start(), TempDir::new().unwrap());
    let (live, file) = (server.database(), |name| folder.path().join(name));
    fs::write(file("old.db"), include_bytes!("../data/schema-1.db")).unwrap();
    fs::write(file("empty.db"), "").unwrap();
    for (database, copy, words) in [
        (&live, live.clone(), "own files"),
        (&live, live.with_extension("db-wal"), "own files"),
        (&live, other.database(), "another database"),
        (&live, folder.path().into(), "plain file"),
        (&file("missing.db"), file("copy.db"), "missing.db"),
        (&file("empty.db"), file("copy.db"), "not a Tilewright database"),
    ] {
        let Output { status, stderr, .. } = back_up(database, &copy);
        let stderr = String::from_utf8(stderr).unwrap();
        assert!(status.code() == Some(4) && stderr.contains(words), "{stderr}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "nothing was left behind");

    assert!(back_up(&file("old.db"), &file("copy.db")).status.success());
    assert!(fs::read(file("old.db")).unwrap() == include_bytes!("../data/schema-1.db"));

    let postgres = ["backup", "copy.db", "--database", "postgres://127.0.0.1/games"];
    let Output { status, stderr, .. } = tilewright().args(postgres).output().unwrap();
    assert!(status.code() == Some(2) && String::from_utf8(stderr).unwrap().contains("pg_dump"));
}
