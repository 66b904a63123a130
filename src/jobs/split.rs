//! Splitting a job over a cluster. Any node makes a range of its items. The job's own attempt waits
//! for them, and then goes on as if it had been restarted, so it makes whatever they could not.

use std::time::{Duration, Instant};

use tilewright_core::{Executor, Progress};
use tokio::time::sleep;

use super::attempt::{Attempt, SAVE_INTERVAL, retry};

/// Each takes one worker, so there must be enough for all; and each costs a few commits.
const MAX_RANGES: u64 = 256;
/// A range keeps its worker until it ends, so a small job that finds none free stays on its own node.
const SMALL_JOB_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Split {
    pub count: u64,
    pub unit: &'static str,
    /// Of files, beyond which the job's own attempt must judge whether to go on.
    pub max_bytes: usize,
}

impl Split {
    /// Queues the ranges, and returns when they have ended or the job is cancelled.
    pub async fn run(self, attempt: &Attempt) {
        let (Self { count, unit, max_bytes }, job) = (self, &attempt.job);
        let store = &attempt.services.store.jobs;
        let pieces = count.min(attempt.max_threads.map_or(MAX_RANGES, |threads| threads as u64));
        let edge = |piece| (count * piece / pieces) as i64;
        let ranges: Vec<_> = (0..pieces).map(|piece| edge(piece)..edge(piece + 1)).collect();
        if !attempt.executor.is_cancelled() {
            retry(|| store.split_job(job, &ranges)).await;
        }

        let (mut totals, since) = (retry(|| store.range_totals(job.id)).await, Instant::now());
        while totals.unfinished > 0
            && (totals.started > 0 || count > MAX_RANGES || since.elapsed() < SMALL_JOB_TIMEOUT)
            && totals.bytes as usize <= max_bytes
            && !attempt.executor.is_cancelled()
        {
            let done = totals.done;
            attempt
                .unsaved
                .lock()
                .set_progress(Progress { done: done as u64, total: count, unit }, ());
            sleep(SAVE_INTERVAL / 2).await;
            totals = retry(|| store.range_totals(job.id)).await;
            attempt.unsaved.lock().update.have_ranges_advanced |= totals.done > done;
        }
        // Other nodes go on with the ranges.
        if attempt.is_suspended() {
            return;
        }
        retry(|| store.end_ranges(job)).await;
        if totals.started > 0 {
            let _ = attempt.cluster_threads.set(totals.workers.clamp(1, pieces as i64) as usize);
        }
    }
}
