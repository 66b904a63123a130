//! Runs the queue's tasks, and saves what they make as they go.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{FutureExt, TryStreamExt};
use tilewright_core::Executor;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::attempt::{Attempt, SAVE_INTERVAL, retry};
use super::claims::Claims;
use super::error::{Error, Failure};
use super::folders::Folders;
use super::kind::Outcome;
use super::planner::Planner;
use super::request::Origin;
use crate::hosted::Fields;
use crate::live::{self, Services};
use crate::store::{
    self, JobEnd, JobQueue, JobStatus, JobTask, JobUpdate, Part, RangeAttempt, Unfinished,
};

/// A job whose model has no room in memory looks again this often.
const REPLAN_INTERVAL: Duration = Duration::from_secs(5);
/// How often a job that is being cancelled is checked for signs of life.
const ABANDONMENT_POLL: Duration = Duration::from_secs(1);
/// A job that asks for all the `seconds` allowed needs some more, for checkpoints and its result.
const OVERTIME: f64 = 1.25;
/// A review that a quota pays for stops after this, and goes on only from the back of the queue.
const CLIENT_SECONDS: u64 = 60;
/// A job may itself be what kills the server, by the memory that it takes.
const MAX_UNSAVED_STARTS: i64 = 10;

pub struct Runner {
    services: Arc<Services>,
    pub planner: Planner,
    folders: Folders,
    /// The jobs whose own attempt is on this node.
    attempts: Claims,
    /// The jobs that [`Self::end_if_abandoned`] is watching.
    cancellations: Claims,
}

/// Stops an attempt's threads when nothing saves their work any more.
struct AbortOnDrop(Arc<Attempt>);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Runner {
    pub fn new(services: Arc<Services>, planner: Planner, folders: Folders) -> Self {
        Self {
            services,
            planner,
            folders,
            attempts: Claims::default(),
            cancellations: Claims::default(),
        }
    }

    pub async fn serve(self: Arc<Self>, queue: JobQueue, concurrency: usize) {
        let services = self.services.clone();
        let run = Arc::new(move |task| self.clone().run_queued(task).boxed());
        services.store.jobs.consume(queue, concurrency, &services.shutdown, run).await;
    }

    /// Sees a cancelled job to its end. If its node has gone, its task may wait in the queue for
    /// hours, so this node makes its result out of turn.
    pub async fn end_if_abandoned(self: Arc<Self>, id: Uuid) {
        let Some(_watching) = self.cancellations.claim(id) else { return };
        let Services { store, shutdown, .. } = &*self.services;
        // Only time in which the database answers counts as silence, since no node can save otherwise.
        let (mut earlier, mut silence) = (None, Duration::ZERO);
        while !shutdown.is_cancelled() {
            let saves = match store.jobs.saves(id).await {
                Ok(None) => return,
                saves => saves.ok().flatten(),
            };
            let is_silent = saves.is_some() && saves == earlier;
            silence = if is_silent { silence + ABANDONMENT_POLL } else { Duration::ZERO };
            earlier = saves;
            if silence >= store.jobs.lease()
                && let Some(_attempt) = self.attempts.claim(id)
            {
                let _ = self.clone().run(JobTask::Job(id)).await;
            }
            shutdown.run_until_cancelled(sleep(ABANDONMENT_POLL)).await;
        }
    }

    /// Waits for any attempt at the job that this node is running, which may be making its result.
    async fn run_queued(self: Arc<Self>, task: JobTask) -> Result<(), Unfinished> {
        let (id, resumes) = match task {
            JobTask::Job(id) => (id, 0),
            JobTask::Resumed { job, resumes } => (job, resumes),
            JobTask::Range { .. } => return self.run(task).await,
        };
        loop {
            // A job that was resumed has a newer task, further back in the queue.
            if retry(|| self.services.store.jobs.job(id))
                .await
                .is_none_or(|job| job.resumes != resumes)
            {
                return Ok(());
            }
            if let Some(_attempt) = self.attempts.claim(id) {
                return self.clone().run(task).await;
            }
            sleep(SAVE_INTERVAL).await;
        }
    }

    async fn run(self: Arc<Self>, task: JobTask) -> Result<(), Unfinished> {
        let Some(attempt) = retry(|| self.start(task)).await else { return Ok(()) };
        if attempt.job.is_cancelling {
            attempt.cancel();
        }
        let _abort = AbortOnDrop(attempt.clone());
        // A task of its own, since it may hold a connection that a save is waiting for.
        let work = AbortOnDropHandle::new(tokio::spawn(self.clone().work(attempt.clone())));
        self.save_until_end(&attempt, async { work.await? }).await?;
        if attempt.range.is_none() {
            self.folders.remove(attempt.job.id).await;
        }
        Ok(())
    }

    /// Gives nothing if the task's work has ended.
    async fn start(&self, task: JobTask) -> Result<Option<Arc<Attempt>>, store::Error> {
        let store = &self.services.store.jobs;
        let started = match task {
            JobTask::Job(id) | JobTask::Resumed { job: id, .. } => {
                store.start_job(id).await?.map(|job| (job, None))
            }
            JobTask::Range { job, start } => {
                let range = store.start_range(job, start).await?;
                range.map(|RangeAttempt { job, stop }| (job, Some(start..stop)))
            }
        };
        Ok(started.map(|(job, range)| {
            let folder = self.folders.of(job.id);
            Arc::new(Attempt::new(self.services.clone(), job, range, folder))
        }))
    }

    async fn work(self: Arc<Self>, attempt: Arc<Attempt>) -> Outcome {
        let (job, store) = (&attempt.job, &self.services.store.jobs);
        if job.unsaved_starts > MAX_UNSAVED_STARTS {
            return Err(Failure::Crashed(MAX_UNSAVED_STARTS));
        }
        loop {
            let input = retry(|| store.read_file(job.id, Part::INPUT).try_concat()).await;
            let fields = Fields::from_json(job.request.as_bytes())?;
            let since = Instant::now();
            let plan = self.planner.plan(fields, Origin::Stored(input)).await;
            attempt.quota.charge_search(since.elapsed());
            match plan {
                Ok(plan) => return (plan.work)(attempt).await,
                // The server's limits are not what they were.
                Err(Error::Invalid(invalid)) => return Err(invalid.into()),
                // The job's own attempt makes what a range leaves.
                Err(Error::Live(live::Error::Overloaded(_))) if attempt.range.is_some() => {
                    return Ok(None);
                }
                Err(error) => tracing::warn!(id = %job.id, %error, "a job cannot start yet"),
            }
            if timeout(REPLAN_INTERVAL, attempt.cancelled.cancelled()).await.is_ok() {
                return Ok(None);
            }
        }
    }

    async fn save_until_end(
        &self,
        attempt: &Attempt,
        work: impl Future<Output = Outcome>,
    ) -> Result<(), Unfinished> {
        let (mut work, mut why_cancelled) = (pin!(work), None);
        let outcome = loop {
            let update = attempt.take_unsaved();
            let is_cancelling = self.save(attempt, &update, None).await?;
            if !attempt.executor.is_cancelled() {
                why_cancelled = self.limit_reached(attempt, &update).filter(|_| !is_cancelling);
                if is_cancelling || why_cancelled.is_some() {
                    attempt.cancel();
                }
            }
            if self.services.shutdown.is_cancelled() {
                attempt.suspend();
            }
            if let Ok(outcome) = timeout(SAVE_INTERVAL, &mut work).await {
                break outcome;
            }
        };
        let update = attempt.take_unsaved();
        if attempt.is_suspended() {
            return self.save(attempt, &update, None).await.and(Err(Unfinished));
        }
        let (status, result, error) = match outcome {
            Err(failure) => (JobStatus::Failed, None, Some(failure)),
            Ok(result) if attempt.executor.is_cancelled() => {
                (JobStatus::Cancelled, result, why_cancelled)
            }
            Ok(result) => (JobStatus::Done, result, None),
        };
        let end = JobEnd { status, result, error: error.map(|error| error.to_string()) };
        self.save(attempt, &update, Some(&end)).await.map(drop)
    }

    fn limit_reached(&self, attempt: &Attempt, saved: &JobUpdate) -> Option<Failure> {
        // A job that is just starting would at least add its result.
        let is_growing = !saved.parts.is_empty()
            || !saved.models.is_empty()
            || saved.have_ranges_advanced
            || attempt.seconds() < SAVE_INTERVAL.as_secs_f64();
        if is_growing && self.services.store.fullness() >= 1.0 {
            return Some(Failure::StorageFull);
        }
        if attempt.job.client.is_some() && attempt.seconds() > CLIENT_SECONDS as f64 {
            return Some(Failure::TimeLimit(CLIENT_SECONDS));
        }
        let seconds = self.planner.limits.seconds;
        (attempt.seconds() > OVERTIME * seconds as f64).then_some(Failure::TimeLimit(seconds))
    }

    /// Gives whether a client has cancelled the job.
    async fn save(
        &self,
        attempt: &Attempt,
        update: &JobUpdate,
        end: Option<&JobEnd>,
    ) -> Result<bool, Unfinished> {
        let (job, store) = (&attempt.job, &self.services.store.jobs);
        let saved = match &attempt.range {
            None => retry(|| store.save_job((job, attempt.seconds()), update, end)).await,
            Some(range) => retry(|| store.save_range((job, range.start), update, end.is_some()))
                .await
                .then_some(false),
        };
        saved.ok_or(Unfinished)
    }
}
