use tempfile::TempDir;
use uuid::Uuid;

use super::*;

async fn store() -> (Store, TempDir) {
    let folder = TempDir::new().unwrap();
    (Store::open(&folder.path().join("games.db"), false).await.unwrap(), folder)
}

fn game() -> StoredGame {
    let origin = Origin {
        id: Uuid::new_v4(),
        game: "test".into(),
        created_ms: 1000,
        opening: "{}".into(),
        seed: vec![7; 32],
        imported: 0,
        house: None,
    };
    StoredGame { origin, head: Head::default(), log: Vec::new() }
}

async fn create(store: &Store, game: &StoredGame, claim: Option<Claim>) -> Written {
    store.write(Write::Create { game: game.clone(), claim }).await.unwrap()
}

async fn advance(store: &Store, id: Uuid, from_seq: i64, entries: &[u8]) -> Written {
    let head = Head { seq: from_seq + 1, ..Head::default() };
    store.write(Write::Advance { id, from_seq, entries: entries.to_vec(), head }).await.unwrap()
}

async fn pages(store: &Store) -> i64 {
    sqlx::query_scalar("SELECT count(*) FROM log_pages").fetch_one(&store.readers).await.unwrap()
}

#[tokio::test]
async fn a_log_keeps_every_byte_in_few_rows_and_goes_with_its_game() {
    let ((store, _folder), game) = (store().await, game());
    let id = game.origin.id;
    create(&store, &game, None).await;
    let mut log = Vec::new();
    for seq in 0..600 {
        let entries = [0, seq as u8];
        assert_eq!(advance(&store, id, seq, &entries).await, Written::Done);
        log.extend(entries);
    }
    let head = Head { seq: 600, ..Head::default() };
    assert_eq!(store.load("test", id).await.unwrap(), Some(StoredGame { head, log, ..game }));
    assert_eq!(store.load("another game", id).await.unwrap(), None);
    assert_eq!(pages(&store).await, 3);

    assert_eq!(store.write(Write::Delete { id }).await.unwrap(), Written::Done);
    assert_eq!((store.load("test", id).await.unwrap(), pages(&store).await), (None, 0));
}

#[tokio::test]
async fn of_two_writes_at_one_seq_one_loses_and_the_rest_of_its_group_commits() {
    let ((store, _folder), raced, other) = (store().await, game(), game());
    let (raced_id, other_id) = (raced.origin.id, other.origin.id);
    tokio::join!(create(&store, &raced, None), create(&store, &other, None));
    let outcomes = tokio::join!(
        advance(&store, raced_id, 0, b"won"),
        advance(&store, raced_id, 0, b"lost"),
        advance(&store, other_id, 0, b"unharmed"),
    );
    assert_eq!(outcomes, (Written::Done, Written::Forestalled, Written::Done));
    assert_eq!(store.load("test", raced_id).await.unwrap().unwrap().log, b"won");
    assert_eq!(store.load("test", other_id).await.unwrap().unwrap().log, b"unharmed");
}

#[tokio::test]
async fn an_idempotency_key_is_taken_until_it_lapses() {
    let ((store, _folder), first, second) = (store().await, game(), game());
    let claim = |oldest_ms| Claim { key_hash: [1; 32], request_hash: [2; 32], oldest_ms };
    assert_eq!(create(&store, &first, Some(claim(0))).await, Written::Done);
    assert_eq!(create(&store, &second, Some(claim(1000))).await, Written::Forestalled);
    let made = Creation { id: first.origin.id, is_same_request: true };
    assert_eq!(store.creation(&claim(1000)).await.unwrap(), Some(made));

    assert_eq!(store.creation(&claim(1001)).await.unwrap(), None);
    assert_eq!(create(&store, &second, Some(claim(1001))).await, Written::Done);
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused() {
    let (store, folder) = store().await;
    let future =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                  VALUES (9999, 'from the future', 1, x'00', 0)";
    sqlx::query(future).execute(store.writer.connection()).await.unwrap();
    store.close().await;
    drop(store);
    let error = Store::open(&folder.path().join("games.db"), false).await.err().unwrap();
    assert!(error.to_string().contains("newer release"), "{error}");
}

#[tokio::test]
async fn old_things_expire_but_for_leaders_unfinished_jobs_and_models_in_use() {
    let ((store, _folder), later) = (store().await, i64::MAX - 1);
    let models = [1, 2, 3, 4].map(|byte| StoredModel::new("test", vec![byte]));
    let [assist, seat, job, _] =
        models.each_ref().map(|model| format!(r#"{{"model": "{}"}}"#, model.hash));
    let mut games = Vec::new();
    for score in 0..102 {
        let head = Head { score, is_over: true, preset: Some("4x4".into()), ..Head::default() };
        games.push(StoredGame { head, ..game() });
    }
    games[1].head.updated_ms = later;
    games[2].origin.opening = format!(r#"{{"start": {{"assist": {assist}}}}}"#);
    games[3].head.bot_terms = Some(seat);
    games.push(game());
    for game in &games {
        create(&store, game, None).await;
    }
    for model in &models {
        store.add_model(model).await.unwrap();
    }
    let [queued, cancelled] = [Uuid::new_v4(), Uuid::new_v4()];
    for id in [queued, cancelled] {
        store
            .add_job(NewJob { id, created_ms: 0, request: &job, queue: "test", parts: &[] }, 9)
            .await
            .unwrap();
    }
    store.cancel_job(cancelled).await.unwrap();

    assert_eq!(store.expire(0).await.unwrap(), [0, 0, 0]);
    assert_eq!(store.expire(later).await.unwrap(), [2, 1, 1]);
    for gone in [0, 102] {
        assert!(store.load("test", games[gone].origin.id).await.unwrap().is_none());
    }
    assert!(store.job(queued).await.unwrap().is_some());
    assert!(store.model("test", models[3].hash).await.unwrap().is_none());
}
