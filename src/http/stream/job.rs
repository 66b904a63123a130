//! A socket that follows a job. It reads the store, so it does not matter where the job runs.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::ws::{Message, close_code};
use tilewright_core::Invalid;
use tokio::time::{MissedTickBehavior, interval};
use uuid::Uuid;

use super::wire::{End, Wire};
use crate::jobs::{Jobs, SAVE_INTERVAL};

pub async fn run(jobs: Arc<Jobs>, id: Uuid, mut wire: Wire) {
    let end = jobs.services.shutdown.run_until_cancelled(converse(&jobs, id, &mut wire)).await;
    wire.close(end.and_then(Result::err)).await;
}

async fn converse(jobs: &Jobs, id: Uuid, wire: &mut Wire) -> Result<Infallible, End> {
    let (mut looks, mut last) = (interval(SAVE_INTERVAL), String::new());
    looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            biased;
            _ = looks.tick() => tell_news(jobs, id, &mut last, wire).await?,
            event = wire.next_event() => if wire.handle(event).await?.is_some() {
                wire.refuse(Invalid::request("a job's stream takes no messages").into()).await?;
            },
        }
    }
}

async fn tell_news(jobs: &Jobs, id: Uuid, last: &mut String, wire: &mut Wire) -> Result<(), End> {
    let unread = End::Close(close_code::AGAIN, "the job cannot be read just now");
    let job = jobs.read(id).await.map_err(|_| unread)?;
    let (json, is_over) =
        (serde_json::to_string(&job).expect("a job is plain data"), job.status.is_final());
    let kinds = [
        ("snapshot", last.is_empty()),
        ("progress", !last.is_empty() && !is_over && json != *last),
        ("over", is_over),
    ];
    let frame = |(kind, is_due): (&str, bool)| {
        is_due.then(|| Message::text(format!(r#"{{"type":"{kind}","job":{json}}}"#)))
    };
    wire.send(kinds.map(frame).into_iter().flatten()).await?;
    *last = json;
    if is_over { Err(End::Close(close_code::NORMAL, "the job is over")) } else { Ok(()) }
}
