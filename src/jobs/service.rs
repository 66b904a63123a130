//! What clients can do with jobs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::quoted;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::attempt::SAVE_INTERVAL;
use super::error::Error;
use super::folders::Folders;
use super::planner::Planner;
use super::request::JobLimits;
use super::runner::Runner;
use super::watchers::Watchers;
use crate::hosted::Fields;
use crate::live::{self, Games, Idempotency, Services, now_ms};
use crate::store::{JobQueue, NewJob, Part, StoredJob};

/// How long a cancellation waits for the job to make its result.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(10);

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
        if services.store.cluster().is_some() {
            serve(JobQueue::Ranges, services.pool.workers());
        }
        Arc::new(Self { services, runner, watchers: Watchers::default() })
    }

    /// Checks a request and queues it, unless its key has made a job already.
    pub async fn submit(
        &self,
        fields: Fields,
        key: Option<Idempotency>,
    ) -> Result<StoredJob, Error> {
        let (store, request) = (&self.services.store, fields.canonical());
        let id = key.map_or_else(Uuid::new_v4, |key| key.id());
        if store.jobs.job(id).await?.is_none() {
            self.services.check_not_full()?;
            let planner = &self.runner.planner;
            let plan = planner.plan_new(fields).await?;
            let input =
                plan.input.map(|content| Part { name: Part::INPUT.into(), number: 0, content });
            let (created_ms, parts) = (now_ms(), input.as_slice());
            let job = NewJob { id, created_ms, request: &request, queue: plan.queue, parts };
            store.jobs.add_job(job, planner.limits.unfinished as i64).await?;
        }
        match store.jobs.job(id).await? {
            Some(job) if job.request == request => Ok(job),
            Some(_) => Err(live::Error::IdempotencyConflict.into()),
            None => Err(live::Error::Overloaded("too many jobs are unfinished".into()).into()),
        }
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
