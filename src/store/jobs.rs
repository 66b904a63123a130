//! Jobs, their checkpoints and their files.

use serde::Serialize;
use sqlx::{FromRow, SqliteConnection, Type, query, query_as, query_scalar};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Error, Store, StoredModel, queue};

#[derive(Clone, Copy, Debug, PartialEq, Type, Serialize, ToSchema)]
#[sqlx(rename_all = "lowercase")]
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
#[derive(FromRow)]
pub struct StoredJob {
    pub id: Uuid,
    pub created_ms: i64,
    pub request: String,
    pub status: JobStatus,
    pub progress: Option<String>,
    pub error: Option<String>,
    pub result: Option<String>,
}

/// What a job starts, or starts again, from.
#[derive(FromRow)]
pub struct JobRun {
    pub id: Uuid,
    pub run: i64,
    pub fruitless_runs: i64,
    pub request: String,
    pub seconds: f64,
    pub checkpoint: Option<Vec<u8>>,
}

pub struct Part {
    pub name: String,
    pub number: i64,
    pub content: Vec<u8>,
}

/// What a job has made since it last saved. What is absent stays as it was.
#[derive(Default)]
pub struct JobNews {
    pub progress: Option<String>,
    pub checkpoint: Option<Vec<u8>>,
    pub parts: Vec<Part>,
    pub models: Vec<StoredModel>,
}

pub struct JobEnd {
    pub status: JobStatus,
    pub result: Option<String>,
    pub error: Option<String>,
}

pub struct NewJob<'a> {
    pub id: Uuid,
    pub created_ms: i64,
    pub request: &'a str,
    pub queue: &'a str,
    pub parts: &'a [Part],
}

impl Store {
    /// Stores and queues a job, unless that many are unfinished. One of that id is left as it is.
    pub async fn add_job(&self, job: NewJob<'_>, most_unfinished: i64) -> Result<(), Error> {
        let insert = "INSERT INTO job_states (id, created_ms, request, status) SELECT ?, ?, ?, 'queued'
                      WHERE (SELECT count(*) FROM job_states WHERE status IN ('queued', 'running')) < ?
                      ON CONFLICT DO NOTHING";
        let insert = query(insert).bind(job.id).bind(job.created_ms).bind(job.request);
        let mut transaction = self.writer.begin().await?;
        if insert.bind(most_unfinished).execute(&mut *transaction).await?.rows_affected() > 0 {
            add_parts(&mut transaction, job.id, job.parts).await?;
            queue::push(&mut transaction, job.queue, job.id).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn job(&self, id: Uuid) -> Result<Option<StoredJob>, Error> {
        let sql = "SELECT id, created_ms, request, status, progress, error, result
                   FROM job_states WHERE id = ?";
        Ok(query_as(sql).bind(id).fetch_optional(&self.readers).await?)
    }

    /// How many are queued, and how many running.
    pub async fn unfinished_jobs(&self) -> Result<(u32, u32), Error> {
        let sql = "SELECT count(*) FILTER (WHERE status = 'queued'), count(*) FILTER (WHERE status = 'running')
                   FROM job_states WHERE status IN ('queued', 'running')";
        Ok(query_as(sql).fetch_one(&self.readers).await?)
    }

    /// In order; none if there is no such file.
    pub async fn job_file(&self, id: Uuid, name: &str) -> Result<Vec<(i64, Vec<u8>)>, Error> {
        let sql = "SELECT part, content FROM job_files WHERE job = ? AND name = ? ORDER BY part";
        Ok(query_as(sql).bind(id).bind(name).fetch_all(&self.readers).await?)
    }

    /// Ends a job that has not started, and asks one that has to end.
    pub async fn cancel_job(&self, id: Uuid) -> Result<(), Error> {
        let sql = "UPDATE job_states SET is_cancelling = 1, status = iif(status = 'queued', 'cancelled', status)
                   WHERE id = ?";
        let tidy = "DELETE FROM job_files WHERE job = (SELECT id FROM job_states WHERE id = ? AND run = 0)";
        let mut transaction = self.writer.begin().await?;
        for sql in [sql, tidy] {
            query(sql).bind(id).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Takes a job over from any earlier run; nothing if it has ended.
    pub async fn start_job(&self, id: Uuid) -> Result<Option<JobRun>, Error> {
        let sql = "UPDATE job_states SET status = 'running', run = run + 1, fruitless_runs = fruitless_runs + 1
                   WHERE id = ? AND status IN ('queued', 'running')
                   RETURNING id, run, fruitless_runs, request, seconds, checkpoint";
        let mut transaction = self.writer.begin().await?;
        let run = query_as(sql).bind(id).fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(run)
    }

    /// Saves a run's news, and with `end` ends the job. Gives whether it has been asked to end; or
    /// nothing, and saves nothing, if a later run has taken over.
    pub async fn save_job(
        &self,
        (job, seconds): (&JobRun, f64),
        news: &JobNews,
        end: Option<&JobEnd>,
    ) -> Result<Option<bool>, Error> {
        let update = "UPDATE job_states
                      SET seconds = ?, progress = coalesce(?, progress), checkpoint = coalesce(?, checkpoint),
                          fruitless_runs = iif(?, 0, fruitless_runs)
                      WHERE id = ? AND run = ? AND status = 'running' RETURNING is_cancelling";
        let has_saved = news.checkpoint.is_some() || !news.parts.is_empty();
        let update = query_scalar(update).bind(seconds).bind(&news.progress).bind(&news.checkpoint);
        let update = update.bind(has_saved).bind(job.id).bind(job.run);
        let mut transaction = self.writer.begin().await?;
        let Some(is_cancelling) = update.fetch_optional(&mut *transaction).await? else {
            return Ok(None);
        };
        add_parts(&mut transaction, job.id, &news.parts).await?;
        for model in &news.models {
            model.insert(&mut transaction).await?;
        }
        if let Some(JobEnd { status, result, error }) = end {
            let update = "UPDATE job_states SET status = ?, result = ?, error = ?, checkpoint = NULL WHERE id = ?";
            query(update)
                .bind(status)
                .bind(result)
                .bind(error)
                .bind(job.id)
                .execute(&mut *transaction)
                .await?;
            let tidy = "DELETE FROM job_files WHERE job = ? AND (name LIKE '.%' OR ?)";
            query(tidy).bind(job.id).bind(result.is_none()).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(Some(is_cancelling))
    }
}

async fn add_parts(database: &mut SqliteConnection, job: Uuid, parts: &[Part]) -> sqlx::Result<()> {
    for Part { name, number, content } in parts {
        let insert = query(
            "INSERT OR REPLACE INTO job_files (job, name, part, content) VALUES (?, ?, ?, ?)",
        );
        insert.bind(job).bind(name).bind(number).bind(content).execute(&mut *database).await?;
    }
    Ok(())
}
