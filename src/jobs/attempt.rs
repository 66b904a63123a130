//! One attempt at a job, or at a range of its items. The job's thread leaves what it makes here,
//! and the runner saves it.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use tilewright_core::{Executor, ModelHash};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::request::JobSpec;
use super::unsaved::Unsaved;
use crate::live::{ClientId, ClientQuota, Services};
use crate::pool::JobExecutor;
use crate::store::{JobAttempt, JobUpdate, Part, StoredModel};

/// How often what an attempt has made is saved, and a cancellation noticed.
pub const SAVE_INTERVAL: Duration = Duration::from_millis(200);
/// A job waits while this much is unsaved.
const MAX_BACKLOG_BYTES: usize = 8 << 20;
/// What a part counts for beside its content, which bounds the number of small ones.
const PART_OVERHEAD_BYTES: usize = 512;

pub struct Attempt {
    pub services: Arc<Services>,
    /// The job as it stood when this attempt started.
    pub job: JobAttempt,
    /// The numbers of the items to make, if this is not the job's own attempt.
    pub range: Option<Range<i64>>,
    /// The request's `threads`.
    pub max_threads: Option<usize>,
    /// Pays for its time and its storage.
    pub quota: ClientQuota,
    pub executor: JobExecutor,
    /// Still works after a cancellation, to make a result of what there is.
    pub final_executor: JobExecutor,
    /// Fires when `executor` is cancelled.
    pub cancelled: CancellationToken,
    /// The workers of all the nodes that made items, if the job was split.
    pub cluster_threads: OnceLock<usize>,
    /// For a checkpoint that is too large for the database. It is removed when the job ends.
    pub folder: PathBuf,
    pub unsaved: Mutex<Unsaved>,
    /// Of the parts in `unsaved`.
    backlog_bytes: AtomicUsize,
    is_suspended: AtomicBool,
    /// The seconds of earlier attempts, and when this one's work began.
    clock: Mutex<(f64, Option<Instant>)>,
}

impl Attempt {
    pub fn new(
        services: Arc<Services>,
        job: JobAttempt,
        range: Option<Range<i64>>,
        folder: PathBuf,
    ) -> Self {
        let max_threads = serde_json::from_str(&job.request).ok().and_then(JobSpec::threads);
        let workers =
            if range.is_some() || job.client.is_some() { 1 } else { services.pool.workers() };
        let threads = max_threads.map_or(workers, |most| most.min(workers));
        let executor = || services.pool.executor(threads, services.limits.search_time);
        Self {
            quota: services.clients.quota(job.client.map(|id| ClientId(id.cast_unsigned()))),
            executor: executor(),
            final_executor: executor(),
            cancelled: CancellationToken::new(),
            cluster_threads: OnceLock::new(),
            unsaved: Mutex::default(),
            backlog_bytes: AtomicUsize::new(0),
            is_suspended: AtomicBool::new(false),
            clock: Mutex::new((job.seconds, None)),
            services,
            job,
            range,
            max_threads,
            folder,
        }
    }

    /// Asks the job to end with what it has.
    pub fn cancel(&self) {
        self.executor.cancel();
        self.cancelled.cancel();
    }

    /// Asks the job to return with no result.
    pub fn abort(&self) {
        self.final_executor.cancel();
        self.cancel();
    }

    /// Asks the job to save a checkpoint and return, for a later attempt to go on.
    pub fn suspend(&self) {
        // The next save tells of it, since the checkpoint may outlast the shutdown.
        if !self.is_suspended.swap(true, Ordering::SeqCst) {
            self.unsaved.lock().update.is_suspended = true;
        }
        self.abort();
    }

    pub fn is_suspended(&self) -> bool {
        self.is_suspended.load(Ordering::SeqCst)
    }

    pub fn start_clock(&self) {
        self.clock.lock().1 = Some(Instant::now());
    }

    /// Work that was lost does not count towards the job's limit.
    pub fn forget_earlier_seconds(&self) {
        self.clock.lock().0 = 0.0;
    }

    /// Spent running, in all attempts.
    pub fn seconds(&self) -> f64 {
        let (earlier, start) = *self.clock.lock();
        earlier + start.map_or(0.0, |start| start.elapsed().as_secs_f64())
    }

    pub fn add_part(&self, name: &str, number: u64, content: impl Into<Vec<u8>>) {
        let part = Part { name: name.into(), number: number as i64, content: content.into() };
        let mut unsaved = self.unsaved.lock();
        self.backlog_bytes.fetch_add(part.content.len() + PART_OVERHEAD_BYTES, Ordering::Relaxed);
        unsaved.update.parts.push(part);
    }

    pub fn take_unsaved(&self) -> JobUpdate {
        let mut unsaved = self.unsaved.lock();
        self.backlog_bytes.store(0, Ordering::Relaxed);
        let taken = std::mem::take(&mut *unsaved);
        // The job need not wait while it is serialised.
        drop(unsaved);
        taken.into_update()
    }

    fn is_backlogged(&self) -> bool {
        self.backlog_bytes.load(Ordering::Relaxed) >= MAX_BACKLOG_BYTES
    }

    /// Whether it must wait before it makes another item, for a save or for its client's quota.
    pub fn must_pause(&self) -> bool {
        self.is_backlogged() || !self.quota.background_delay().is_zero()
    }

    /// Blocks until it may make more items. Gives false if it is cancelled.
    pub fn wait_for_turn(&self) -> bool {
        while self.must_pause() && !self.executor.is_cancelled() {
            std::thread::sleep(SAVE_INTERVAL / 10);
        }
        !self.executor.is_cancelled()
    }

    /// Blocks until there is room for more parts. Gives false if the attempt is aborted.
    fn wait_for_room(&self) -> bool {
        while self.is_backlogged() && !self.final_executor.is_cancelled() {
            std::thread::sleep(SAVE_INTERVAL / 10);
        }
        !self.final_executor.is_cancelled()
    }

    pub fn add_model(&self, game: &'static str, file: impl Into<Vec<u8>>) -> ModelHash {
        let model = StoredModel::new(game, file.into());
        let hash = model.hash;
        self.unsaved.lock().update.models.push(model);
        hash
    }

    /// Adds the JSON in parts, and gives the last, which is saved with the job's end. Gives nothing
    /// if the attempt is aborted first.
    pub fn write_result(&self, result: &impl Serialize) -> Option<Vec<u8>> {
        let mut writer =
            BufWriter::with_capacity(Part::CHUNK_BYTES, ResultWriter { attempt: self, parts: 0 });
        let written = self.charged(|| serde_json::to_writer(&mut writer, result));
        written.ok().and(writer.into_parts().1.ok())
    }

    /// Charges its client for work that is done outside the pool.
    pub fn charged<T>(&self, work: impl FnOnce() -> T) -> T {
        let since = Instant::now();
        let outcome = work();
        self.quota.charge_search(since.elapsed());
        outcome
    }
}

struct ResultWriter<'a> {
    attempt: &'a Attempt,
    parts: u64,
}

impl Write for ResultWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.attempt.wait_for_room() {
            return Err(io::Error::other("the attempt was aborted"));
        }
        self.attempt.add_part(Part::RESULT, self.parts, bytes);
        self.parts += 1;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Tries for as long as the database is away.
pub async fn retry<T, E: Display, F: Future<Output = Result<T, E>>>(query: impl Fn() -> F) -> T {
    loop {
        match query().await {
            Ok(outcome) => return outcome,
            Err(error) => tracing::warn!(%error, "a job was held up, and will try again"),
        }
        sleep(Duration::from_secs(1)).await;
    }
}
