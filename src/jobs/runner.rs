//! Takes jobs from the queue, runs them, and saves what they make as they go.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use apalis::prelude::{BackendExt, BoxDynError, WorkerBuilder, WorkerBuilderExt};
use futures_util::stream;
use parking_lot::Mutex;
use tokio::time::sleep;
use uuid::Uuid;

use super::kinds::{INPUT, Lane, Plan};
use super::site::{ITEMS, Site};
use super::{Error, Jobs};
use crate::game::{Crew, Fields};
use crate::store::{JobEnd, JobNews, JobRun, JobStatus};

/// How often a job's news is saved, and a cancellation noticed.
pub const SAVE_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(1);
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
        let input = store.job_file(id, INPUT).await?.pop().map(|(_, input)| input);
        let plan = match self.plan(Fields::from_json(job.request.as_bytes())?, input).await {
            _ if job.fruitless_runs > MOST_FRUITLESS_RUNS => {
                Err(format!("it was started {MOST_FRUITLESS_RUNS} times, and saved nothing"))
            }
            // The server's limits or models are not what they were.
            Err(Error::Invalid(why)) => Err(why.detail),
            plan => Ok(plan?),
        };
        match plan {
            Ok(Plan { threads, task, .. }) => {
                let site = Arc::new(Site {
                    crew: self.services.pool.crew(threads),
                    closing_crew: self.services.pool.crew(threads),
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
                self.attend(&job, &site, work).await?;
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

    /// Saves the job's news until `work` ends it.
    async fn attend(
        &self,
        job: &JobRun,
        site: &Site,
        work: impl Future<Output = Result<serde_json::Value, String>>,
    ) -> Result<(), Error> {
        let (mut work, limit) = (pin!(work), self.limits.seconds);
        let (mut why_stopped, mut end) = (None, None);
        loop {
            let news = std::mem::take(&mut *site.news.lock());
            let saved = self.services.store.save_job((job, site.seconds()), &news, end.as_ref());
            let Some(is_cancelling) = saved.await?.filter(|_| end.is_none()) else { return Ok(()) };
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
