//! A socket that follows a job.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::ws::{Message, close_code};
use futures_util::TryStreamExt;
use tilewright_core::Invalid;
use uuid::Uuid;

use super::socket::{End, Socket};
use crate::http::routes::jobs::wire::{Frame, FrameType, Job};
use crate::jobs::Jobs;
use crate::store::{Part, StoredJob};

const UNREADABLE: End = End::Close(close_code::AGAIN, "the job cannot be read just now");

pub async fn run(jobs: Arc<Jobs>, id: Uuid, mut socket: Socket) {
    let end = jobs.services.shutdown.run_until_cancelled(follow(&jobs, id, &mut socket)).await;
    socket.close(end.and_then(Result::err)).await;
}

async fn follow(jobs: &Jobs, id: Uuid, socket: &mut Socket) -> Result<Infallible, End> {
    let (mut updates, mut is_first) = (jobs.watch(id), true);
    updates.mark_changed();
    loop {
        tokio::select! {
            biased;
            changed = updates.changed() => {
                changed.map_err(|_| UNREADABLE)?;
                let Some(job) = updates.borrow_and_update().clone() else { continue };
                send(jobs, &job, std::mem::take(&mut is_first), socket).await?;
            }
            event = socket.next_event() => if socket.handle(event).await?.is_some() {
                socket.refuse(Invalid::request("a job's stream takes no messages").into()).await?;
            },
        }
    }
}

async fn send(
    jobs: &Jobs,
    stored: &StoredJob,
    is_first: bool,
    socket: &mut Socket,
) -> Result<(), End> {
    // A frame is held whole until its reader takes it.
    let result_omitted =
        stored.result_bytes.is_some_and(|bytes| bytes as usize > Part::CHUNK_BYTES);
    let mut result = None;
    if stored.result_bytes.is_some() && !result_omitted {
        let json = jobs.services.store.jobs.read_file(stored.id, Part::RESULT).try_concat().await;
        result = Some(json.map_err(|_| UNREADABLE)?);
    }
    let job = &Job::new(stored, result.as_deref()).map_err(|_| UNREADABLE)?;
    let is_over = stored.status.is_final();
    for (kind, is_due) in [
        (FrameType::Snapshot, is_first),
        (FrameType::Progress, !is_first && !is_over),
        (FrameType::Over, is_over),
    ] {
        if is_due {
            let frame = serde_json::to_string(&Frame { kind, job, result_omitted });
            socket.send([Message::text(frame.expect("a job is plain data"))]).await?;
        }
    }
    if is_over { Err(End::Close(close_code::NORMAL, "the job is over")) } else { Ok(()) }
}
