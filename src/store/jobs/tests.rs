use futures_util::TryStreamExt;
use tempfile::TempDir;
use uuid::Uuid;

use crate::store::{
    Admission, JobAttempt, JobEnd, JobQueue, JobStatus, JobUpdate, Location, NewJob, Part, Store,
    StoredModel,
};

async fn running_job(folder: &TempDir) -> (Store, JobAttempt) {
    let location = Location::Sqlite(folder.path().join("games.db"));
    let (store, id) = (Store::open(&location, false, 1).await.unwrap(), Uuid::new_v4());
    let job = NewJob { id, created_ms: 0, request: "{}", parts: &[], is_resumable: false };
    store
        .jobs
        .add_job(job, Admission { queue: JobQueue::Long, client: None, max_unfinished: 1 })
        .await
        .unwrap();
    let attempt = store.jobs.start_job(id).await.unwrap().unwrap();
    (store, attempt)
}

async fn save(store: &Store, attempt: &JobAttempt, parts: Vec<Part>, end: Option<&JobEnd>) {
    let update = JobUpdate { parts, ..JobUpdate::default() };
    assert!(store.jobs.save_job((attempt, 0.0), &update, end).await.unwrap().is_some());
}

fn part(name: &str, number: i64, bytes: usize) -> Part {
    let content = (0..bytes).map(|place| (place % 251) as u8).collect();
    Part { name: name.into(), number, content }
}

#[tokio::test]
async fn a_file_of_any_parts_is_read_in_few_and_bounded_chunks() {
    let folder = TempDir::new().unwrap();
    let (store, attempt) = running_job(&folder).await;
    let sizes = [Part::CHUNK_BYTES + 1, 0, 2 * Part::CHUNK_BYTES].into_iter().chain([700; 600]);
    let parts: Vec<_> =
        (0..).zip(sizes).map(|(number, bytes)| part("file", number, bytes)).collect();
    let whole: Vec<_> = parts.iter().flat_map(|part| part.content.clone()).collect();
    let end = JobEnd { status: JobStatus::Done, result: Some("{}".into()), error: None };
    save(&store, &attempt, parts, Some(&end)).await;

    let chunks: Vec<_> = store.jobs.read_file(attempt.id, "file").try_collect().await.unwrap();
    assert!(chunks.concat() == whole);
    assert!(chunks.iter().all(|chunk| chunk.len() <= Part::CHUNK_BYTES));
    assert_eq!(chunks.len(), 6);
    assert_eq!(store.jobs.files(attempt.id).await.unwrap(), [("file".into(), whole.len() as i64)]);
}

#[tokio::test]
async fn a_result_has_nothing_of_an_earlier_attempts() {
    let folder = TempDir::new().unwrap();
    let (store, first) = running_job(&folder).await;
    save(&store, &first, vec![part(Part::RESULT, 0, 10)], None).await;
    assert_eq!(store.jobs.job(first.id).await.unwrap().unwrap().result_bytes, None);

    let second = store.jobs.start_job(first.id).await.unwrap().unwrap();
    store.jobs.discard_unfinished_parts((second.id, second.run), None).await.unwrap();
    let end = JobEnd { status: JobStatus::Done, result: Some("{}".into()), error: None };
    save(&store, &second, Vec::new(), Some(&end)).await;
    assert_eq!(store.jobs.read_file(first.id, Part::RESULT).try_concat().await.unwrap(), b"{}");
}

#[tokio::test]
async fn a_shutdown_takes_back_its_own_start_but_not_the_crashes_before_it() {
    let folder = TempDir::new().unwrap();
    let (store, crashed) = running_job(&folder).await;
    for _ in 0..3 {
        let attempt = store.jobs.start_job(crashed.id).await.unwrap().unwrap();
        assert_eq!(attempt.unsaved_starts, 2);
        let update = JobUpdate { is_suspended: true, ..JobUpdate::default() };
        store.jobs.save_job((&attempt, 0.0), &update, None).await.unwrap();
    }
}

async fn count(store: &Store, sql: &'static str) -> i64 {
    store.jobs.readers.get().await.unwrap().sql(sql).one::<(i64,)>().await.unwrap().0
}

#[tokio::test]
async fn a_large_save_is_many_small_transactions_and_its_items_go_at_the_end() {
    let folder = TempDir::new().unwrap();
    let (store, attempt) = running_job(&folder).await;
    // Each transaction raises `saves`, and one more than the parts need ends each save.
    save(&store, &attempt, (0..1000).map(|number| part(Part::ITEMS, number, 9)).collect(), None)
        .await;
    assert_eq!(count(&store, "SELECT saves FROM job_states").await, 16 + 1);
    save(&store, &attempt, vec![part("file", 0, 5 * Part::CHUNK_BYTES)], None).await;
    assert_eq!(count(&store, "SELECT saves FROM job_states").await, 17 + 5 + 1);
    assert_eq!(count(&store, "SELECT count(*) FROM job_chunks").await, 1005);

    let end = JobEnd { status: JobStatus::Done, result: Some("{}".into()), error: None };
    save(&store, &attempt, Vec::new(), Some(&end)).await;
    assert_eq!(count(&store, "SELECT count(*) FROM job_chunks").await, 5 + 1);
}

#[tokio::test]
async fn only_the_latest_attempt_adds_parts_or_discards_those_without_an_item() {
    let folder = TempDir::new().unwrap();
    let (store, first) = running_job(&folder).await;
    let mut parts: Vec<_> =
        (0..3).map(|number| part("file", number, 1 + number as usize)).collect();
    parts.push(part(Part::ITEMS, 1, 9));
    save(&store, &first, parts, None).await;
    let second = store.jobs.start_job(first.id).await.unwrap().unwrap();

    let late = JobUpdate { parts: vec![part("file", 3, 1)], ..JobUpdate::default() };
    assert_eq!(store.jobs.save_job((&first, 0.0), &late, None).await.unwrap(), None);
    for (attempt, left) in [(first, &[0, 0, 1, 0, 1, 2][..]), (second, &[0, 1])] {
        store.jobs.discard_unfinished_parts((attempt.id, attempt.run), None).await.unwrap();
        assert_eq!(store.jobs.read_file(attempt.id, "file").try_concat().await.unwrap(), left);
    }
}

#[tokio::test]
async fn a_model_that_was_cut_short_is_unknown_until_it_is_added_again() {
    let folder = TempDir::new().unwrap();
    let (store, _) = running_job(&folder).await;
    let run = async |sql: &'static str| {
        store.jobs.writers.get().await.unwrap().sql(sql).run().await.unwrap()
    };
    let model = StoredModel::new("2048", part("", 0, 2 * Part::CHUNK_BYTES + 1).content);
    run("CREATE TRIGGER fail BEFORE INSERT ON model_chunks WHEN new.chunk = 2 BEGIN SELECT raise(ABORT, 'full'); END").await;
    assert!(store.models.add_model(&model).await.is_err());
    assert_eq!(count(&store, "SELECT count(*) FROM model_chunks").await, 2);
    assert_eq!(store.models.model_bytes("2048", model.hash).await.unwrap(), None);
    assert!(!store.models.renew_model("2048", model.hash).await.unwrap());

    run("DROP TRIGGER fail").await;
    store.models.add_model(&model).await.unwrap();
    assert!(store.models.model("2048", model.hash).await.unwrap() == Some(model.content));
}
