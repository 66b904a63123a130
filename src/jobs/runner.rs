//! Takes jobs from the queue, runs them, and saves what they make as they go.

use std::fmt::Display;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, TryStreamExt};
use serde_json::Value;
use tilewright_core::Executor;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::context::{Dismissal, JobContext};
use super::kinds::Plan;
use super::{Error, Jobs};
use crate::hosted::Fields;
use crate::live;
use crate::store::{JobEnd, JobNews, JobQueue, JobRun, JobStatus, JobTask, Part, Superseded};

/// How often a job's news is saved, and a cancellation noticed.
pub const SAVE_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A job whose model has no room in memory looks again this often, until it is cancelled.
const ROOM_PATIENCE: Duration = Duration::from_secs(5);
/// A job that asks for all the `seconds` allowed needs some more, for checkpoints and its result.
const OVERTIME: f64 = 1.25;
/// A job may itself be what kills the server, by the memory that it takes.
pub const MOST_FRUITLESS_RUNS: i64 = 10;

/// Tries for as long as the database is away.
pub async fn persistently<T, E: Display, Attempt: Future<Output = Result<T, E>>>(
    id: Uuid,
    attempt: impl Fn() -> Attempt,
) -> T {
    loop {
        match attempt().await {
            Ok(outcome) => return outcome,
            Err(error) => tracing::warn!(%id, %error, "a job was held up, and will try again"),
        }
        sleep(RETRY_AFTER).await;
    }
}

fn failure(why: impl ToString) -> JobEnd {
    JobEnd { status: JobStatus::Failed, result: None, error: Some(why.to_string()) }
}

impl Jobs {
    pub(super) async fn serve(self: Arc<Self>, lane: (JobQueue, usize)) {
        let jobs = self.clone();
        let work = move |task| jobs.clone().run(task).boxed();
        loop {
            if let Err(error) = self.services.store.jobs.work_on(lane, work.clone()).await {
                tracing::warn!(%error, "the job queue failed, and will be opened again");
            }
            sleep(RETRY_AFTER).await;
        }
    }

    async fn run(self: Arc<Self>, task: JobTask) -> Result<(), Superseded> {
        let has_ended = match task {
            JobTask::Job(id) => persistently(id, || self.run_job(id)).await,
            JobTask::Range { job, start } => persistently(job, || self.run_range(job, start)).await,
        };
        has_ended.then_some(()).ok_or(Superseded)
    }

    /// Gives false if a later run took over.
    async fn run_job(self: &Arc<Self>, id: Uuid) -> Result<bool, Error> {
        let store = &self.services.store;
        let Some(job) = store.jobs.start_job(id).await?.map(Arc::new) else { return Ok(true) };
        let has_ended = match self.plan_run(&job).await? {
            Ok(plan) => {
                let workers = self.services.pool.workers();
                let context = Arc::new(JobContext {
                    checkpoint: job.checkpoint.clone(),
                    folder: self.folder_of(id),
                    earlier_seconds: job.seconds.into(),
                    ..JobContext::new(
                        &self.services,
                        plan.threads.map_or(workers, |own| own.min(workers)),
                    )
                });
                let _dismissal = Dismissal(context.clone());
                // A task of its own, since it may hold a connection that a save is waiting for.
                let work = AbortOnDropHandle::new(tokio::spawn(self.clone().work(
                    job.clone(),
                    context.clone(),
                    plan,
                )));
                self.attend(
                    &job,
                    &context,
                    work.map(|joined| joined.map_err(|error| error.to_string())?),
                )
                .await
            }
            Err(end) => store
                .jobs
                .save_job((&job, job.seconds), &JobNews::default(), Some(&end))
                .await?
                .is_some(),
        };
        // A later run may be on this machine, and need it.
        if has_ended {
            self.remove_folder(id).await;
        }
        Ok(has_ended)
    }

    async fn work(
        self: Arc<Self>,
        job: Arc<JobRun>,
        context: Arc<JobContext>,
        plan: Plan,
    ) -> Result<Value, String> {
        let (Plan { threads, task, split, .. }, store) = (plan, &self.services.store);
        if let Some(split) = split.filter(|_| store.cluster().is_some()) {
            self.share_out(&job, &context, split, threads).await;
        }
        let _ = context.items.set(
            persistently(job.id, || store.jobs.read_items(job.id, 0..i64::MAX).try_collect()).await,
        );
        self.services.pool.lead(move || task(&context)).await.map_err(|error| error.to_string())?
    }

    /// Gives the plan, or the end of a job that will not run.
    async fn plan_run(&self, job: &JobRun) -> Result<Result<Plan, JobEnd>, Error> {
        if job.fruitless_runs > MOST_FRUITLESS_RUNS {
            let why = format!("it was started {MOST_FRUITLESS_RUNS} times, and saved nothing");
            return Ok(Err(failure(why)));
        }
        let store = &self.services.store;
        let input = Some(store.jobs.read_file(job.id, Part::INPUT).try_concat().await?)
            .filter(|input| !input.is_empty());
        loop {
            match self.plan(Fields::from_json(job.request.as_bytes())?, input.clone()).await {
                // The server's limits are not what they were.
                Err(Error::Invalid(why)) => return Ok(Err(failure(why.detail))),
                Err(Error::Live(live::Error::Overloaded(_))) => {
                    let look =
                        store.jobs.save_job((job, job.seconds), &JobNews::default(), None).await?;
                    if look != Some(false) {
                        return Ok(Err(JobEnd {
                            status: JobStatus::Cancelled,
                            result: None,
                            error: None,
                        }));
                    }
                    sleep(ROOM_PATIENCE).await;
                }
                plan => return plan.map(Ok),
            }
        }
    }

    /// Saves the job's news until `work` ends it. Gives false if a later run took over first.
    async fn attend(
        &self,
        job: &JobRun,
        context: &JobContext,
        work: impl Future<Output = Result<Value, String>>,
    ) -> bool {
        let (mut work, limit, store) = (pin!(work), self.limits.seconds, &self.services.store);
        let (mut why_stopped, mut end) = (None, None);
        loop {
            let news = std::mem::take(&mut *context.news.lock());
            let save = || store.jobs.save_job((job, context.seconds()), &news, end.as_ref());
            let saved = persistently(job.id, save).await;
            let Some(is_cancelling) = saved.filter(|_| end.is_none()) else {
                return saved.is_some();
            };
            if !context.executor.is_cancelled()
                && (is_cancelling || context.seconds() > OVERTIME * limit as f64)
            {
                why_stopped = (!is_cancelling)
                    .then(|| format!("it reached this server's limit of {limit} s"));
                context.executor.cancel();
            }
            let Ok(outcome) = tokio::time::timeout(SAVE_INTERVAL, &mut work).await else {
                continue;
            };
            end = Some(outcome.map_or_else(failure, |result| {
                JobEnd {
                    status: if context.executor.is_cancelled() {
                        JobStatus::Cancelled
                    } else {
                        JobStatus::Done
                    },
                    result: Some(&result)
                        .filter(|result| !result.is_null())
                        .map(|result| result.to_string().into()),
                    error: why_stopped.take(),
                }
            }));
        }
    }
}
