//! Durable background work.

mod context;
mod folders;
pub mod kinds;
mod ranges;
mod runner;
mod watchers;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::{Invalid, quoted};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

pub use self::kinds::JobSpec;
use self::runner::SAVE_INTERVAL;
use self::watchers::Watchers;
use crate::hosted::Fields;
use crate::live::{self, Games, Idempotency, Services, now_ms};
use crate::store::{self, JobQueue, NewJob, Part, StoredJob};

/// How long a cancellation waits for the job to make its result.
const CANCEL_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{0}")]
    NotFound(String),
    #[error(transparent)]
    Live(live::Error),
}

impl From<live::Error> for Error {
    fn from(error: live::Error) -> Self {
        match error {
            live::Error::Invalid(invalid) => Self::Invalid(invalid),
            other => Self::Live(other),
        }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        Self::Live(error.into())
    }
}

impl Error {
    pub fn no_such_job() -> Self {
        Self::NotFound("there is no such job".into())
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// Queued or running.
    pub unfinished: u64,
    /// On this node, beside as many reviews.
    pub at_once: usize,
    pub seconds: u64,
}

pub struct Jobs {
    pub services: Arc<Services>,
    twenty48: Arc<Games<Twenty48>>,
    blocks: Arc<Games<Blocks>>,
    limits: Limits,
    /// Has a folder for each job that needs one.
    folder: PathBuf,
    watchers: Watchers,
}

impl Jobs {
    /// Sets the unfinished jobs going again wherever they left off.
    pub fn start(
        (twenty48, blocks): (Arc<Games<Twenty48>>, Arc<Games<Blocks>>),
        limits: Limits,
        folder: PathBuf,
    ) -> Arc<Self> {
        let services = blocks.services.clone();
        let jobs = Arc::new(Self {
            services,
            twenty48,
            blocks,
            limits,
            folder,
            watchers: Watchers::default(),
        });
        let services = &jobs.services;
        let ranges = services.store.cluster().map(|_| (JobQueue::Ranges, services.pool.workers()));
        for lane in [(JobQueue::Long, limits.at_once), (JobQueue::Reviews, limits.at_once)]
            .into_iter()
            .chain(ranges)
        {
            services.until_shutdown(jobs.clone().serve(lane));
        }
        services.until_shutdown(jobs.clone().tidy_folders());
        jobs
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
            let plan = self.plan_new(fields).await?;
            let parts = Vec::from_iter(plan.input.map(|content| Part {
                name: Part::INPUT.into(),
                number: 0,
                content,
            }));
            let job = NewJob {
                id,
                created_ms: now_ms(),
                request: &request,
                lane: plan.lane,
                parts: &parts,
            };
            store.jobs.add_job(job, self.limits.unfinished as i64).await?;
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
        let start = Instant::now();
        loop {
            let job = self.read(id).await?;
            if job.status.is_final() || start.elapsed() > CANCEL_PATIENCE {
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
