use uuid::Uuid;

use super::support::{on_each_database, open};
use crate::store::*;

on_each_database! {
    only_the_latest_run_of_a_job_may_save,
    clients_jobs_are_limited_apart_from_the_operators,
}

async fn add(store: &Store, id: Uuid, client: Option<i64>) -> Option<Full> {
    let job = NewJob { id, created_ms: 0, request: "{}", parts: &[], is_resumable: true };
    store.jobs.add_job(job, admission(client)).await.unwrap()
}

fn admission(client: Option<i64>) -> Admission {
    Admission { queue: JobQueue::Long, client, max_unfinished: 3 }
}

async fn clients_jobs_are_limited_apart_from_the_operators(location: &Location) {
    let (store, cancelled) = (open(location).await, Uuid::new_v4());
    add(&store, cancelled, Some(-1)).await;
    store.jobs.cancel_job(cancelled).await.unwrap();
    let mut refusals = Vec::new();
    for client in [Some(-1), Some(-1), Some(-1), Some(2), Some(3), None] {
        refusals.push(add(&store, Uuid::new_v4(), client).await);
    }
    assert_eq!(refusals, [None, None, Some(Full::Client), None, Some(Full::Server), None]);
    let resume = async |client| store.jobs.resume_job(cancelled, admission(client)).await.unwrap();
    assert_eq!((resume(Some(-1)).await, resume(None).await), (Some(Full::Client), None));
    assert_eq!(store.jobs.job(cancelled).await.unwrap().unwrap().status, JobStatus::Queued);
}

async fn only_the_latest_run_of_a_job_may_save(location: &Location) {
    let (store, id) = (open(location).await, Uuid::new_v4());
    add(&store, id, None).await;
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
