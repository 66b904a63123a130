//! The state of each job, and the attempts at it.

use std::time::Duration;

use serde::Serialize;
use sqlx::{FromRow, Type};
use utoipa::ToSchema;
use uuid::Uuid;

use super::JobStore;
pub use super::files::Part;
use super::writes::Fence;
use crate::store::cluster::heartbeat;
use crate::store::db::connection::DbConnection;
use crate::store::{Error, StoredModel};

#[derive(Clone, Copy, Debug, PartialEq, Type, Serialize, ToSchema)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum JobStatus {
    Queued,
    Running,
    Done,
    Failed,
    Cancelled,
}

impl JobStatus {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

/// The migration describes each column.
#[derive(FromRow, PartialEq)]
pub struct StoredJob {
    pub id: Uuid,
    pub created_ms: i64,
    pub request: String,
    pub status: JobStatus,
    pub progress: Option<String>,
    pub error: Option<String>,
    pub is_resumable: bool,
    pub resumes: i64,
    /// The size of its file [`Part::RESULT`], if it ended with one.
    pub result_bytes: Option<i64>,
}

/// What a job starts, or starts again, from.
#[derive(FromRow)]
pub struct JobAttempt {
    pub id: Uuid,
    /// The number of this attempt. The database refuses writes from an older one.
    pub run: i64,
    /// How often it has started since it last saved any work, this start included. An attempt that
    /// a clean shutdown stopped is not counted.
    pub unsaved_starts: i64,
    pub request: String,
    pub is_cancelling: bool,
    pub seconds: f64,
    pub checkpoint: Option<Vec<u8>>,
    /// The one whose quota pays for it.
    pub client: Option<i64>,
}

/// What a job has made since it last saved. What is absent stays as it was.
#[derive(Default)]
pub struct JobUpdate {
    pub progress: Option<String>,
    /// The `done` of that progress.
    pub done: Option<i64>,
    pub checkpoint: Option<Vec<u8>>,
    pub parts: Vec<Part>,
    pub models: Vec<StoredModel>,
    pub have_ranges_advanced: bool,
    /// Set once, when a shutdown stops the attempt, so that its start is not counted as a crash.
    pub is_suspended: bool,
}

impl JobUpdate {
    /// Whether it has any of the job's work, and not just its progress.
    pub fn has_work(&self) -> bool {
        self.checkpoint.is_some() || !self.parts.is_empty() || self.have_ranges_advanced
    }
}

pub struct JobEnd {
    /// A job that a client has cancelled ends as cancelled, whatever this is.
    pub status: JobStatus,
    /// The last part of its file [`Part::RESULT`]. A job with no result keeps no files.
    pub result: Option<Vec<u8>>,
    pub error: Option<String>,
}

impl JobEnd {
    async fn apply(
        &self,
        connection: &mut DbConnection,
        job: Uuid,
        files: &[(String, i64)],
    ) -> Result<(), Error> {
        let update =
            "UPDATE job_states SET status = CASE WHEN is_cancelling THEN 'cancelled' ELSE $2 END,
                          error = $3, checkpoint = NULL WHERE id = $1";
        connection.sql(update).bind(job).bind(self.status).bind(&self.error).run().await?;
        for (name, bytes) in files {
            let list =
                connection.sql("INSERT INTO job_outputs (job, name, bytes) VALUES ($1, $2, $3)");
            list.bind(job).bind(name).bind(bytes).run().await?;
        }
        Ok(())
    }
}

impl JobStore {
    pub async fn job(&self, id: Uuid) -> Result<Option<StoredJob>, Error> {
        let sql = "SELECT id, created_ms, request, status, progress, error, is_resumable, resumes, bytes AS result_bytes
                   FROM job_states LEFT JOIN job_outputs ON job = id AND name = $2 WHERE id = $1";
        self.readers.get().await?.sql(sql).bind(id).bind(Part::RESULT).optional().await
    }

    /// How many are queued, and how many running.
    pub async fn unfinished_jobs(&self) -> Result<(i64, i64), Error> {
        let sql = "SELECT count(*) FILTER (WHERE status = 'queued'), count(*) FILTER (WHERE status = 'running')
                   FROM job_states WHERE status IN ('queued', 'running')";
        self.readers.get().await?.sql(sql).one().await
    }

    /// Ends a job that has never started, and asks one that has to end.
    pub async fn cancel_job(&self, id: Uuid) -> Result<(), Error> {
        let sql = "UPDATE job_states
                   SET is_cancelling = TRUE, status = CASE run WHEN 0 THEN 'cancelled' ELSE 'running' END
                   WHERE id = $1 AND status IN ('queued', 'running')";
        let delete = "DELETE FROM job_chunks WHERE job = (SELECT id FROM job_states WHERE id = $1 AND run = 0 AND NOT is_resumable)";
        let mut connection = self.writers.get().await?.begin().await?;
        for sql in [sql, delete] {
            connection.sql(sql).bind(id).run().await?;
        }
        connection.commit().await
    }

    /// A number that rises for as long as some node runs the job; nothing unless its status is running.
    pub async fn saves(&self, id: Uuid) -> Result<Option<i64>, Error> {
        let sql = "SELECT run + saves FROM job_states WHERE id = $1 AND status = 'running'";
        Ok(self.readers.get().await?.sql(sql).bind(id).optional().await?.map(|(count,)| count))
    }

    /// How long another node may be silent and still hold its jobs. With SQLite there is no other node.
    pub fn lease(&self) -> Duration {
        self.topology
            .cluster()
            .map_or(Duration::ZERO, |_| heartbeat::INTERVAL * heartbeat::MISSED_BEATS)
    }

    /// Takes a job over from any earlier attempt; nothing if it has ended.
    pub async fn start_job(&self, id: Uuid) -> Result<Option<JobAttempt>, Error> {
        let sql = "UPDATE job_states SET status = 'running', run = run + 1, fruitless_runs = fruitless_runs + 1
                   WHERE id = $1 AND status IN ('queued', 'running')
                   RETURNING id, run, fruitless_runs AS unsaved_starts, is_cancelling, request, seconds, checkpoint, client";
        let mut connection = self.writers.get().await?.with_long_timeout().begin().await?;
        let job = connection.sql(sql).bind(id).optional().await?;
        connection.commit().await.map(|()| job)
    }

    /// Saves what an attempt has made, and with `end` ends the job. Gives whether it has been asked to end; or
    /// nothing if a later attempt has taken over. Parts and models are committed first, a little at a time.
    pub async fn save_job(
        &self,
        (job, seconds): (&JobAttempt, f64),
        update: &JobUpdate,
        end: Option<&JobEnd>,
    ) -> Result<Option<bool>, Error> {
        let fence = Fence::Job { run: job.run };
        if !self.add_parts(job.id, fence, &update.parts).await? {
            return Ok(None);
        }
        for model in &update.models {
            model.insert(&self.writers).await?;
        }
        let mut files = Vec::new();
        if let Some(content) = end.and_then(|end| end.result.clone()) {
            let last = Part { name: Part::RESULT.into(), number: i64::MAX, content };
            if !self.add_parts(job.id, fence, &[last]).await? {
                return Ok(None);
            }
            files = self.measure_files(job.id).await?;
        }

        let sql = "UPDATE job_states
                      SET saves = saves + 1, seconds = $1, progress = coalesce($2, progress), checkpoint = coalesce($3, checkpoint),
                          fruitless_runs = CASE WHEN $4 THEN 0 WHEN $7 AND fruitless_runs > 0 THEN fruitless_runs - 1
                              ELSE fruitless_runs END
                      WHERE id = $5 AND run = $6 AND status = 'running' RETURNING is_cancelling, is_resumable";
        let mut connection = self.writers.get().await?.with_long_timeout().begin().await?;
        let sql = connection.sql(sql).bind(seconds).bind(&update.progress).bind(&update.checkpoint);
        let sql = sql.bind(update.has_work()).bind(job.id).bind(job.run).bind(update.is_suspended);
        let Some((is_cancelling, is_resumable)) = sql.optional::<(bool, bool)>().await? else {
            return connection.commit().await.map(|()| None);
        };
        if let Some(end) = end {
            end.apply(&mut connection, job.id, &files).await?;
        }
        connection.commit().await?;
        // Only now, since a job that crashed before its end would need its items.
        let may_go_on =
            |end: &JobEnd| is_resumable && (is_cancelling || end.status == JobStatus::Cancelled);
        if end.is_some_and(|end| !may_go_on(end))
            && let Err(error) = self.discard_working_parts(job.id).await
        {
            tracing::warn!(id = %job.id, %error, "a job's working data stays until the job expires");
        }
        Ok(Some(is_cancelling))
    }
}
