use uuid::Uuid;

use super::support::{on_each_database, open};
use crate::store::*;

on_each_database! {
    only_the_latest_run_of_a_job_may_save,
}

async fn only_the_latest_run_of_a_job_may_save(location: &Location) {
    let (store, id) = (open(location).await, Uuid::new_v4());
    store
        .jobs
        .add_job(NewJob { id, created_ms: 0, request: "{}", queue: JobQueue::Long, parts: &[] }, 1)
        .await
        .unwrap();
    let start = async || store.jobs.start_job(id).await.unwrap();
    let (earlier, later) = (start().await.unwrap(), start().await.unwrap());
    let news = JobUpdate { progress: Some("1".into()), ..JobUpdate::default() };
    let end = JobEnd { status: JobStatus::Done, result: Some("2".into()), error: None };
    assert_eq!(store.jobs.save_job((&earlier, 1.0), &news, Some(&end)).await.unwrap(), None);
    assert_eq!(store.jobs.unfinished_jobs().await.unwrap(), (0, 1));
    assert_eq!(store.jobs.save_job((&later, 1.0), &news, Some(&end)).await.unwrap(), Some(false));
    assert_eq!(store.jobs.job(id).await.unwrap().unwrap().status, JobStatus::Done);
    assert!(start().await.is_none());
}
