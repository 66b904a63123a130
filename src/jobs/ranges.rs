//! Splitting a job over a cluster. Any node makes a range of its items; the job's own run waits for
//! them, and then goes on as if it had been restarted. So it makes whatever they could not.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use serde_json::json;
use tilewright_core::{Executor, Progress};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::context::{Dismissal, JobContext};
use super::kinds::Plan;
use super::runner::{MOST_FRUITLESS_RUNS, SAVE_INTERVAL, persistently};
use super::{Error, Jobs};
use crate::hosted::Fields;
use crate::live;
use crate::store::{JobRun, Part, RangeRun};

/// Each takes one worker, so there must be enough for all; and each costs a few commits.
const MOST_RANGES: u64 = 256;
/// A range keeps its place until it ends, so a small job that finds none free stays on its own node.
const SMALL_JOBS_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Split {
    pub count: u64,
    pub unit: &'static str,
    /// Of files, beyond which the job's own run must judge whether to go on.
    pub most_bytes: usize,
}

impl Jobs {
    /// Returns when the ranges have ended, or the job has been asked to.
    pub(super) async fn share_out(
        &self,
        job: &JobRun,
        context: &JobContext,
        split: Split,
        threads: Option<usize>,
    ) {
        let Split { count, unit, most_bytes } = split;
        let pieces = count.min(threads.map_or(MOST_RANGES, |threads| threads as u64));
        let edge = |piece| (count * piece / pieces) as i64;
        let ranges: Vec<_> = (0..pieces).map(|piece| edge(piece)..edge(piece + 1)).collect();
        let store = &self.services.store;
        persistently(job.id, || store.jobs.split_job(job, &ranges)).await;

        let mut totals = persistently(job.id, || store.jobs.range_totals(job.id)).await;
        let since = Instant::now();
        while totals.unfinished > 0
            && (totals.started > 0 || count > MOST_RANGES || since.elapsed() < SMALL_JOBS_PATIENCE)
            && totals.bytes as usize <= most_bytes
            && !context.executor.is_cancelled()
        {
            context.show(Progress { done: totals.done as u64, total: count, unit }, json!({}));
            sleep(SAVE_INTERVAL / 2).await;
            let done = totals.done;
            totals = persistently(job.id, || store.jobs.range_totals(job.id)).await;
            context.news.lock().has_advanced |= totals.done > done;
        }
        persistently(job.id, || store.jobs.end_ranges(job)).await;
        if totals.started > 0 {
            let _ = context.cluster_threads.set(totals.workers.clamp(1, pieces as i64) as usize);
        }
    }

    /// Gives false if it was stopped before its end.
    pub(super) async fn run_range(&self, job: Uuid, start: i64) -> Result<bool, Error> {
        let store = &self.services.store;
        let Some(range) = store.jobs.start_range(job, start).await? else { return Ok(true) };
        let items: Vec<_> = store.jobs.read_items(job, start..range.stop).try_collect().await?;
        let done = items.len();
        let task = match self.plan(Fields::from_json(range.request.as_bytes())?, None).await {
            Ok(Plan { task, .. }) if range.run <= MOST_FRUITLESS_RUNS => task,
            Err(error @ Error::Live(live::Error::Store(_))) => return Err(error),
            _ => return Ok(store.jobs.save_range(&range, (&[], done), true).await?),
        };
        let numbers = start as u64..range.stop as u64;
        let context = Arc::new(JobContext {
            items: items.into(),
            range: numbers,
            ..JobContext::new(&self.services, 1)
        });
        let (_dismissal, own) = (Dismissal(context.clone()), context.clone());
        // Its result is of the range alone, and any failure will be the job's too.
        let work = self.services.pool.lead(move || drop(task(&own)));
        Ok(self.attend_range((&range, done), &context, work).await)
    }

    async fn attend_range(
        &self,
        (range, mut done): (&RangeRun, usize),
        context: &JobContext,
        work: impl Future,
    ) -> bool {
        let (mut work, store) = (pin!(work), &self.services.store);
        loop {
            let is_over = timeout(SAVE_INTERVAL, &mut work).await.is_ok();
            let parts = std::mem::take(&mut context.news.lock().parts);
            done += parts.iter().filter(|part| part.name == Part::ITEMS).count();
            let is_wanted =
                persistently(range.job, || store.jobs.save_range(range, (&parts, done), is_over))
                    .await;
            if !is_wanted || is_over {
                return is_wanted;
            }
        }
    }
}
