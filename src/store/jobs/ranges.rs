//! The ranges of items into which a job is split, so that all of a cluster's nodes can work on it.

use std::ops::Range;

use sqlx::FromRow;
use uuid::Uuid;

use super::JobStore;
use super::queue::{self, JobQueue, JobTask};
use super::states::{JobAttempt, JobUpdate};
use super::writes::Fence;
use crate::store::Error;

/// An attempt at a range.
#[derive(FromRow)]
pub struct RangeAttempt {
    /// Its job, with the range's own counts of attempts.
    #[sqlx(flatten)]
    pub job: JobAttempt,
    pub stop: i64,
}

/// Of all the ranges of one job.
#[derive(FromRow)]
pub struct RangeTotals {
    pub done: i64,
    pub bytes: i64,
    pub started: i64,
    pub unfinished: i64,
    /// Of all living nodes.
    pub workers: i64,
}

impl JobStore {
    /// Queues the ranges, unless an earlier attempt has, or a later attempt has taken over.
    pub async fn split_job(&self, job: &JobAttempt, ranges: &[Range<i64>]) -> Result<(), Error> {
        let insert = "INSERT INTO job_ranges (job, start, stop)
                      SELECT id, unnest($3), unnest($4) FROM job_states WHERE id = $1 AND run = $2
                      ON CONFLICT DO NOTHING";
        let (starts, stops): (Vec<_>, Vec<_>) =
            ranges.iter().map(|own| (own.start, own.end)).unzip();
        let mut connection = self.writers.get().await?.begin().await?;
        let insert = connection.sql(insert).bind(job.id).bind(job.run);
        if insert.bind_postgres(&starts).bind_postgres(stops).run().await? > 0 {
            let queued: Vec<_> =
                starts.into_iter().map(|start| JobTask::Range { job: job.id, start }).collect();
            queue::push(&mut connection, JobQueue::Ranges, &queued).await?;
        }
        connection.commit().await
    }

    pub async fn range_totals(&self, job: Uuid) -> Result<RangeTotals, Error> {
        let sql = "SELECT coalesce(sum(done), 0)::bigint AS done, coalesce(sum(bytes), 0)::bigint AS bytes,
                       count(*) FILTER (WHERE run > 0) AS started, count(*) FILTER (WHERE NOT is_over) AS unfinished,
                       (SELECT coalesce(sum(workers), 0)::bigint FROM nodes) AS workers
                   FROM job_ranges WHERE job = $1";
        self.readers.get().await?.sql(sql).bind(job).one().await
    }

    /// After this, none of the job's ranges saves anything.
    pub async fn end_ranges(&self, job: &JobAttempt) -> Result<(), Error> {
        let sql = "DELETE FROM job_ranges WHERE job = (SELECT id FROM job_states WHERE id = $1 AND run = $2)";
        self.writers.get().await?.sql(sql).bind(job.id).bind(job.run).run().await.map(drop)
    }

    /// Takes a range over from any earlier attempt; nothing if it or its job has ended.
    pub async fn start_range(&self, job: Uuid, start: i64) -> Result<Option<RangeAttempt>, Error> {
        let sql = "UPDATE job_ranges SET run = job_ranges.run + 1, unsaved_starts = unsaved_starts + 1 FROM job_states
                   WHERE job = $1 AND start = $2 AND NOT is_over AND id = job AND status = 'running'
                   RETURNING id, job_ranges.run, unsaved_starts, is_cancelling, request,
                       0::float8 AS seconds, NULL::bytea AS checkpoint, client, stop";
        self.writers.get().await?.sql(sql).bind(job).bind(start).optional().await
    }

    /// Gives false if a later attempt has taken over or the range is not wanted any more.
    pub async fn save_range(
        &self,
        (job, start): (&JobAttempt, i64),
        update: &JobUpdate,
        is_over: bool,
    ) -> Result<bool, Error> {
        if !self.add_parts(job.id, Fence::Range { run: job.run, start }, &update.parts).await? {
            return Ok(false);
        }
        let sql = "UPDATE job_ranges SET done = coalesce($4, done), bytes = bytes + $5, is_over = $6,
                       unsaved_starts = CASE WHEN $7 THEN 0 ELSE greatest(unsaved_starts - $8::int, 0) END
                   FROM job_states
                   WHERE job = $1 AND start = $2 AND job_ranges.run = $3 AND id = job AND status = 'running'";
        let bytes: usize = update.parts.iter().map(|part| part.content.len()).sum();
        let mut connection = self.writers.get().await?;
        let sql = connection.sql(sql).bind(job.id).bind(start).bind(job.run).bind(update.done);
        let sql = sql.bind(bytes as i64).bind(is_over).bind(update.has_work());
        Ok(sql.bind(update.is_suspended).run().await? > 0)
    }
}
