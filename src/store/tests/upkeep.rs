use std::time::Duration;

use futures_util::future::join_all;
use tempfile::TempDir;
use uuid::Uuid;

use super::support::{create, finish, game, load, on_each_database, open};
use crate::store::*;

on_each_database! {
    old_things_expire_but_for_leaders_unfinished_jobs_and_models_in_use,
    a_game_is_unplayed_only_if_its_log_holds_nothing_but_settings,
    deleted_games_free_their_share_of_the_storage_limit,
}

async fn old_things_expire_but_for_leaders_unfinished_jobs_and_models_in_use(location: &Location) {
    let (store, later) = (open(location).await, 1 << 46);
    let models = [1, 2, 3, 4].map(|byte| StoredModel::new("test", vec![byte]));
    let [assist, assignment, job, _] =
        models.each_ref().map(|model| format!(r#"{{"model": "{}"}}"#, model.hash));
    let mut games = Vec::new();
    for score in 0..102 {
        let head = Head { score, is_over: true, preset: Some("4x4".into()), ..Head::default() };
        games.push(StoredGame { head, ..game() });
    }
    games[1].head.updated_ms = later;
    games[2].origin.opening = format!(r#"{{"start": {{"assist": {assist}}}}}"#);
    games[3].head.bot_terms = Some(assignment);
    games.push(game());
    for game in &games {
        finish(&store, game).await;
    }
    for model in &models {
        store.models.add_model(model).await.unwrap();
    }
    let [queued, cancelled] = [Uuid::new_v4(), Uuid::new_v4()];
    for id in [queued, cancelled] {
        let job = NewJob { id, created_ms: 0, request: &job, parts: &[], is_resumable: false };
        let admission = Admission { queue: JobQueue::Long, client: None, max_unfinished: 9 };
        store.jobs.add_job(job, admission).await.unwrap();
    }
    store.jobs.cancel_job(cancelled).await.unwrap();

    assert_eq!(store.expire(Expiry::Everything, 0).await.unwrap(), [0, 0, 0]);
    assert_eq!(store.expire(Expiry::Everything, later).await.unwrap(), [2, 1, 1]);
    for gone in [0, 102] {
        assert!(load(&store, games[gone].origin.id).await.is_none());
    }
    assert!(store.jobs.job(queued).await.unwrap().is_some());
    for (model, is_kept) in models.iter().zip([true, true, true, false]) {
        assert_eq!(store.models.renew_model("test", model.hash).await.unwrap(), is_kept);
    }
}

async fn a_game_is_unplayed_only_if_its_log_holds_nothing_but_settings(location: &Location) {
    let store = open(location).await;
    let with_log = |log: &[u8]| StoredGame { log: log.into(), ..game() };
    let recent = StoredGame { head: Head { updated_ms: 5, ..Head::default() }, ..game() };
    let kept = [with_log(&[0xf1, 0, 0xf0, 0xf1]), with_log(&[0x1f, 0x1f]), recent];
    let unplayed: Vec<_> = (0..510).map(|place| with_log(&[0xf1; 2][..place % 3])).collect();
    join_all(kept.iter().chain(&unplayed).map(|game| create(&store, game, None))).await;

    assert_eq!(store.expire(Expiry::UnplayedGames, 5).await.unwrap(), [510, 0, 0]);
    for game in kept {
        assert_eq!(load(&store, game.origin.id).await, Some(game));
    }
}

async fn deleted_games_free_their_share_of_the_storage_limit(location: &Location) {
    let mut store = open(location).await;
    // PostgreSQL would compress anything regular.
    let log = (0..1 << 16).flat_map(|_| Uuid::new_v4().into_bytes()).collect();
    let game = StoredGame { log, ..game() };
    create(&store, &game, None).await;
    assert_eq!(store.fullness(), 0.0, "there is no limit");

    store.limit_storage(2 << 20).await;
    assert!((0.5..0.7).contains(&store.fullness()), "{}", store.fullness());
    store.games.delete(game.origin.id).await.unwrap();
    let freed = async {
        while store.fullness() > 0.2 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), freed).await.unwrap();
}

#[tokio::test]
async fn a_flood_of_health_checks_writes_once() {
    let folder = TempDir::new().unwrap();
    let store = open(&Location::Sqlite(folder.path().join("games.db"))).await;
    let log_size = || folder.path().join("games.db-wal").metadata().unwrap().len();
    let before = log_size();
    assert_eq!(join_all([(); 500].map(|()| store.health.is_healthy())).await, [true; 500]);
    assert_eq!((log_size() - before) / 4096, 1);
}
