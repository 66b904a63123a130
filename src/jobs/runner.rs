//! Takes jobs from the queue, runs them, and saves what they make as they go.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use apalis::prelude::{BackendExt, BoxDynError, WorkerBuilder, WorkerBuilderExt};
use futures_util::stream;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::sleep;
use uuid::Uuid;

use super::kinds::{INPUT, Lane, Plan};
use super::site::{ITEMS, Site};
use super::{Error, Jobs};
use crate::game::{Crew, Fields};
use crate::live;
use crate::store::{JobEnd, JobNews, JobRun, JobStatus};

/// How often a job's news is saved, and a cancellation noticed.
pub const SAVE_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A job whose model has no room in memory looks again this often, until it is cancelled.
const ROOM_PATIENCE: Duration = Duration::from_secs(5);
/// A job that asks for all the `seconds` allowed needs some more, for checkpoints and its result.
const OVERTIME: f64 = 1.25;
/// A job may itself be what kills the server, by the memory that it takes.
const MOST_FRUITLESS_RUNS: i64 = 10;

/// Stops a job's threads when its run is dropped, as at a shutdown. The next run resumes it.
struct Dismissal(Arc<Site>);

impl Drop for Dismissal {
    fn drop(&mut self) {
        self.0.crew.dismiss();
        self.0.closing_crew.dismiss();
    }
}

fn failure(why: impl ToString) -> JobEnd {
    JobEnd { status: JobStatus::Failed, result: None, error: Some(why.to_string()) }
}

impl Jobs {
    pub(super) async fn serve(self: Arc<Self>, lane: Lane) {
        loop {
            if let Err(error) = self.clone().work_on(lane).await {
                tracing::warn!(%error, "the job queue failed, and will be opened again");
            }
            sleep(RETRY_AFTER).await;
        }
    }

    async fn work_on(self: Arc<Self>, lane: Lane) -> Result<(), BoxDynError> {
        let arrivals = stream::unfold(self.arrivals.subscribe(), async |mut arrivals| {
            arrivals.changed().await.ok().map(|()| ((), arrivals))
        });
        let queue = self.services.store.open_queue(lane.name()).await?;
        let worker = WorkerBuilder::new(Uuid::new_v4().to_string())
            .backend(queue.poll_with_stream(Box::pin(arrivals)))
            .concurrency(self.limits.at_once)
            .build(move |id: Uuid| self.clone().run(id));
        Ok(worker.run().await?)
    }

    async fn run(self: Arc<Self>, id: Uuid) -> Result<(), BoxDynError> {
        while let Err(error) = self.try_to_run(id).await {
            tracing::warn!(%id, %error, "a job was held up, and will be started again");
            sleep(RETRY_AFTER).await;
        }
        Ok(())
    }

    async fn try_to_run(&self, id: Uuid) -> Result<(), Error> {
        let store = &self.services.store;
        let Some(job) = store.start_job(id).await? else { return Ok(()) };
        let folder = self.folder.join(id.to_string());
        let plan = self.plan_run(&job).await?;
        let crew = |threads| self.services.pool.crew(threads, self.services.limits.search_time);
        match plan {
            Ok(Plan { threads, task, .. }) => {
                let site = Arc::new(Site {
                    crew: crew(threads),
                    closing_crew: crew(threads),
                    checkpoint: job.checkpoint.clone(),
                    items: store.job_file(id, ITEMS).await?,
                    folder: folder.clone(),
                    start: Instant::now(),
                    earlier_seconds: job.seconds,
                    news: Mutex::default(),
                });
                let (_dismissal, own) = (Dismissal(site.clone()), site.clone());
                let work = async {
                    match self.services.pool.lead(move || task(&own)).await {
                        Ok(outcome) => outcome,
                        Err(error) => Err(error.to_string()),
                    }
                };
                self.attend(&job, &site, work).await;
            }
            Err(why) => {
                store
                    .save_job((&job, job.seconds), &JobNews::default(), Some(&failure(why)))
                    .await?;
            }
        }
        // Most jobs never make one.
        let _ = tokio::task::spawn_blocking(|| std::fs::remove_dir_all(folder)).await;
        Ok(())
    }

    /// Gives the plan, or why the job can never run.
    async fn plan_run(&self, job: &JobRun) -> Result<Result<Plan, String>, Error> {
        if job.fruitless_runs > MOST_FRUITLESS_RUNS {
            return Ok(Err(format!(
                "it was started {MOST_FRUITLESS_RUNS} times, and saved nothing"
            )));
        }
        let input =
            self.services.store.job_file(job.id, INPUT).await?.pop().map(|(_, input)| input);
        loop {
            match self.plan(Fields::from_json(job.request.as_bytes())?, input.clone()).await {
                // The server's limits are not what they were.
                Err(Error::Invalid(why)) => return Ok(Err(why.detail)),
                Err(Error::Live(live::Error::Overloaded(why))) => {
                    let look = self
                        .services
                        .store
                        .save_job((job, job.seconds), &JobNews::default(), None)
                        .await?;
                    if look != Some(false) {
                        return Ok(Err(why));
                    }
                    sleep(ROOM_PATIENCE).await;
                }
                plan => return plan.map(Ok),
            }
        }
    }

    /// Saves the job's news until `work` ends it. The work goes on while the database is away.
    async fn attend(
        &self,
        job: &JobRun,
        site: &Site,
        work: impl Future<Output = Result<Value, String>>,
    ) {
        let (mut work, limit, store) = (pin!(work), self.limits.seconds, &self.services.store);
        let (mut why_stopped, mut end) = (None, None);
        loop {
            let news = std::mem::take(&mut *site.news.lock());
            let saved = loop {
                match store.save_job((job, site.seconds()), &news, end.as_ref()).await {
                    Ok(saved) => break saved,
                    Err(error) => {
                        tracing::warn!(id = %job.id, %error, "a job could not be saved, and will try again")
                    }
                }
                sleep(RETRY_AFTER).await;
            };
            let Some(is_cancelling) = saved.filter(|_| end.is_none()) else { return };
            if !site.crew.is_dismissed()
                && (is_cancelling || site.seconds() > OVERTIME * limit as f64)
            {
                why_stopped = (!is_cancelling)
                    .then(|| format!("it reached this server's limit of {limit} s"));
                site.crew.dismiss();
            }
            let Ok(outcome) = tokio::time::timeout(SAVE_INTERVAL, &mut work).await else {
                continue;
            };
            end = Some(outcome.map_or_else(failure, |result| JobEnd {
                status: if site.crew.is_dismissed() {
                    JobStatus::Cancelled
                } else {
                    JobStatus::Done
                },
                result: Some(&result).filter(|result| !result.is_null()).map(ToString::to_string),
                error: why_stopped.take(),
            }));
        }
    }
}
