use futures_util::TryStreamExt;
use tempfile::TempDir;
use uuid::Uuid;

use crate::store::{
    JobAttempt, JobEnd, JobQueue, JobStatus, JobUpdate, Location, NewJob, Part, Store,
};

async fn running_job(folder: &TempDir) -> (Store, JobAttempt) {
    let location = Location::Sqlite(folder.path().join("games.db"));
    let (store, id) = (Store::open(&location, false, 1).await.unwrap(), Uuid::new_v4());
    let job = NewJob { id, created_ms: 0, request: "{}", queue: JobQueue::Long, parts: &[] };
    store.jobs.add_job(job, 1).await.unwrap();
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
    // The later and shorter part 0 replaces all of this one.
    save(&store, &attempt, vec![part("file", 0, 5 * Part::CHUNK_BYTES)], None).await;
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
