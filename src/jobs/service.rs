//! What clients can do with jobs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::{Invalid, quoted};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::attempt::SAVE_INTERVAL;
use super::error::Error;
use super::folders::Folders;
use super::planner::Planner;
use super::request::{JobLimits, JobSpec, Kind};
use super::runner::Runner;
use super::watchers::Watchers;
use crate::hosted::Fields;
use crate::live::{self, ClientId, ClientQuota, Games, Idempotency, Services, now_ms};
use crate::store::{Admission, Full, JobQueue, JobStatus, NewJob, Part, StoredJob};

/// How long a cancellation waits for the job to make its result.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(10);
/// Each has one thread, which spends much of its time waiting for its client's quota.
const CLIENT_REVIEWS_AT_ONCE: usize = 4;

pub struct Jobs {
    pub services: Arc<Services>,
    runner: Arc<Runner>,
    watchers: Watchers,
}

impl Jobs {
    /// Sets the unfinished jobs going again wherever they left off.
    pub fn start(
        (twenty48, blocks): (Arc<Games<Twenty48>>, Arc<Games<Blocks>>),
        limits: JobLimits,
        folder: PathBuf,
    ) -> Arc<Self> {
        let (services, folders) = (blocks.services.clone(), Folders(folder));
        services.until_shutdown(folders.clone().sweep(services.clone()));
        let planner = Planner { twenty48, blocks, limits };
        let runner = Arc::new(Runner::new(services.clone(), planner, folders));
        let serve = |queue, concurrency| {
            drop(services.tasks.spawn(runner.clone().serve(queue, concurrency)))
        };
        serve(JobQueue::Long, limits.at_once);
        serve(JobQueue::Reviews, limits.at_once);
        serve(JobQueue::ClientReviews, CLIENT_REVIEWS_AT_ONCE);
        if services.store.cluster().is_some() {
            serve(JobQueue::Ranges, services.pool.workers());
        }
        Arc::new(Self { services, runner, watchers: Watchers::default() })
    }

    /// Checks a request and queues it, unless its key has made a job already. A client with a quota
    /// may only ask for a review.
    pub async fn submit(
        &self,
        fields: Fields,
        key: Option<Idempotency>,
        quota: &ClientQuota,
    ) -> Result<StoredJob, Error> {
        let (store, request) = (&self.services.store, fields.canonical());
        let (id, mut full) = (key.map_or_else(Uuid::new_v4, |key| key.id()), None);
        if store.jobs.job(id).await?.is_none() {
            self.services.check_storage(quota)?;
            let is_review = fields.peek::<JobSpec>()?.kind == Kind::Review;
            let plan = self.runner.planner.plan_new(fields, quota).await?;
            let input =
                plan.input.map(|content| Part { name: Part::INPUT.into(), number: 0, content });
            let (created_ms, parts) = (now_ms(), input.as_slice());
            let job = NewJob { id, created_ms, request: &request, parts, is_resumable: is_review };
            full = store.jobs.add_job(job, self.admission(is_review, quota)).await?;
            if full.is_none() {
                quota.charge_storage(request.len() + input.map_or(0, |part| part.content.len()));
            }
        }
        match store.jobs.job(id).await? {
            Some(job) if job.request == request => Ok(job),
            Some(_) => Err(live::Error::IdempotencyConflict.into()),
            None => Err(full.map_or_else(Error::no_such_job, refusal)),
        }
    }

    /// Lets a cancelled review go on. One that is under way or done is given as it is.
    pub async fn resume(&self, id: Uuid, quota: &ClientQuota) -> Result<StoredJob, Error> {
        let job = self.read(id).await?;
        if !job.is_resumable || job.status == JobStatus::Failed {
            return Err(Invalid::request("only a review that was cancelled can go on").into());
        }
        if job.status != JobStatus::Cancelled {
            return Ok(job);
        }
        quota.check_search().and_then(|()| self.services.check_storage(quota))?;
        match self.services.store.jobs.resume_job(id, self.admission(true, quota)).await? {
            Some(full) => Err(refusal(full)),
            None => self.read(id).await,
        }
    }

    fn admission(&self, is_review: bool, quota: &ClientQuota) -> Admission {
        let client = quota.client().map(|ClientId(id)| id.cast_signed());
        let queue = match (is_review, client) {
            (false, _) => JobQueue::Long,
            (true, None) => JobQueue::Reviews,
            (true, Some(_)) => JobQueue::ClientReviews,
        };
        Admission { queue, client, max_unfinished: self.runner.planner.limits.unfinished as i64 }
    }

    pub async fn read(&self, id: Uuid) -> Result<StoredJob, Error> {
        self.services.store.jobs.job(id).await?.ok_or_else(Error::no_such_job)
    }

    /// Gives the job once it has ended, or as it stands if that takes long. One that had ended is unchanged.
    pub async fn cancel(&self, id: Uuid) -> Result<StoredJob, Error> {
        self.services.store.jobs.cancel_job(id).await?;
        self.services.tasks.spawn(self.runner.clone().end_if_abandoned(id));
        let start = Instant::now();
        loop {
            let job = self.read(id).await?;
            if job.status.is_final() || start.elapsed() > CANCEL_TIMEOUT {
                return Ok(job);
            }
            sleep(SAVE_INTERVAL / 4).await;
        }
    }

    pub fn watch(&self, id: Uuid) -> watch::Receiver<Option<Arc<StoredJob>>> {
        self.watchers.watch(&self.services, id)
    }

    /// The size of a file that the job ended with.
    pub async fn file_bytes(&self, id: Uuid, name: &str) -> Result<i64, Error> {
        let files = self.services.store.jobs.files(id).await?;
        if let Some(&(_, bytes)) = files.iter().find(|(own, _)| own == name) {
            return Ok(bytes);
        }
        self.read(id).await?;
        let names: Vec<_> = files.into_iter().map(|(name, _)| name).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        Err(Error::NotFound(format!("the job has no file {}; it has {names}", quoted(name))))
    }
}

fn refusal(full: Full) -> Error {
    Error::Live(match full {
        Full::Server => live::Error::Overloaded("too many jobs are unfinished".into()),
        Full::Client => {
            live::Error::RateLimited { what: "unfinished reviews", wait: Duration::ZERO }
        }
    })
}
