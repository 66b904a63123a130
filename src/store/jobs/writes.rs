//! Adds and deletes the chunks of a job's files. SQLite has one writer, for which every move waits, so
//! each transaction here is small and the writer is released after it.

use std::ops::Range;

use sqlx::{AssertSqlSafe, FromRow};
use uuid::Uuid;

use super::JobStore;
use super::files::Part;
use crate::store::Error;
use crate::store::db::connection::DbConnection;

/// The most rows in one transaction. Their contents together are at most [`Part::CHUNK_BYTES`].
const MAX_ROWS: usize = 64;

/// What must hold for a write to be made.
#[derive(Clone, Copy)]
pub enum Fence {
    /// This is the latest attempt at the job.
    Job { run: i64 },
    /// This is the latest attempt at the range, which is still wanted.
    Range { run: i64, start: i64 },
    /// Nothing: the job has ended, so no attempt can write.
    Ended,
}

impl Fence {
    /// Locks the attempt's row, so that none can take over until the transaction ends.
    async fn holds(self, connection: &mut DbConnection, job: Uuid) -> Result<bool, Error> {
        let update = match self {
            Self::Ended => return Ok(true),
            Self::Job { run } => {
                let sql = "UPDATE job_states SET saves = saves + 1 WHERE id = $1 AND run = $2 AND status = 'running'";
                connection.sql(sql).bind(job).bind(run)
            }
            Self::Range { run, start } => {
                let sql = "UPDATE job_ranges SET run = $2 FROM job_states
                           WHERE job = $1 AND job_ranges.run = $2 AND start = $3 AND id = job AND status = 'running'";
                connection.sql(sql).bind(job).bind(run).bind(start)
            }
        };
        Ok(update.run().await? > 0)
    }
}

struct Chunk<'a> {
    part: &'a Part,
    number: i64,
    content: &'a [u8],
}

#[derive(FromRow)]
struct StoredChunk {
    name: String,
    part: i64,
    chunk: i64,
    bytes: i64,
}

/// Splits rows, in order, into what one transaction may take.
fn batches<T>(mut rows: &[T], bytes: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = rows.iter().take(MAX_ROWS).take_while(|row| {
            total += bytes(row);
            total <= Part::CHUNK_BYTES
        });
        let count = fitting.count().max(1);
        rows.split_off(..count)
    })
}

fn chunks(parts: &[Part]) -> Vec<Chunk<'_>> {
    let mut chunks = Vec::new();
    for part in parts {
        let contents = (0..).zip(part.content.chunks(Part::CHUNK_BYTES));
        chunks.extend(contents.map(|(number, content)| Chunk { part, number, content }));
    }
    chunks
}

/// Adds parts in the caller's transaction.
pub async fn insert_parts(
    connection: &mut DbConnection,
    job: Uuid,
    parts: &[Part],
) -> Result<(), Error> {
    for chunk in chunks(parts) {
        insert(connection, job, &[chunk]).await?;
    }
    Ok(())
}

/// A row that exists was written by an earlier try at the same save.
async fn insert(
    connection: &mut DbConnection,
    job: Uuid,
    mut chunks: &[Chunk<'_>],
) -> Result<(), Error> {
    // Powers of two keep the number of prepared statements small.
    while let Some(rows) = chunks.len().checked_ilog2().and_then(|log| chunks.split_off(..1 << log))
    {
        let row = |at| format!("($1, ${at}, ${}, ${}, ${})", at + 1, at + 2, at + 3);
        let values: Vec<_> = (2_usize..).step_by(4).take(rows.len()).map(row).collect();
        let sql = format!(
            "INSERT INTO job_chunks (job, name, part, chunk, content) VALUES {} ON CONFLICT DO NOTHING",
            values.join(", ")
        );
        let mut insert = connection.sql(AssertSqlSafe(sql)).bind(job);
        for Chunk { part, number, content } in rows {
            insert = insert.bind(&part.name).bind(part.number).bind(number).bind(*content);
        }
        insert.run().await?;
    }
    Ok(())
}

impl JobStore {
    /// Adds parts in order, so an item is never stored before the parts that were added ahead of it.
    /// Gives false if the fence stopped it.
    pub(super) async fn add_parts(
        &self,
        job: Uuid,
        fence: Fence,
        parts: &[Part],
    ) -> Result<bool, Error> {
        let chunks = chunks(parts);
        let batches: Vec<_> = batches(&chunks, |chunk| chunk.content.len()).collect();
        for batch in batches {
            let Some(mut connection) = self.begin_fenced(job, fence).await? else {
                return Ok(false);
            };
            insert(&mut connection, job, batch).await?;
            connection.commit().await?;
        }
        Ok(true)
    }

    /// Deletes what earlier attempts left half written: any result, and each part of a file that has no
    /// item of its number. An attempt calls this before it adds parts; `range` is its own, if it has one.
    pub async fn discard_unfinished_parts(
        &self,
        (job, run): (Uuid, i64),
        range: Option<Range<i64>>,
    ) -> Result<(), Error> {
        let sql = "SELECT name, part, chunk, CAST(length(content) AS bigint) AS bytes FROM job_chunks AS own
                   WHERE job = $1 AND part BETWEEN $2 AND $3 AND name NOT IN ($4, $5) AND (name = $6 OR NOT EXISTS (
                       SELECT 1 FROM job_chunks WHERE job = $1 AND name = $5 AND part = own.part))
                   ORDER BY name, part, chunk";
        let (fence, first, last) = match range {
            Some(Range { start, end }) => (Fence::Range { run, start }, start, end - 1),
            None => (Fence::Job { run }, 0, i64::MAX),
        };
        let mut connection = self.readers.get().await?.with_long_timeout();
        let find = connection.sql(sql).bind(job).bind(first).bind(last);
        let found = find.bind(Part::INPUT).bind(Part::ITEMS).bind(Part::RESULT).all().await?;
        drop(connection);
        self.delete_chunks(job, fence, &found).await
    }

    /// Deletes the chunks of an ended job that are not in a file that it ended with.
    pub(super) async fn discard_working_parts(&self, job: Uuid) -> Result<(), Error> {
        let sql =
            "SELECT name, part, chunk, CAST(length(content) AS bigint) AS bytes FROM job_chunks
                   WHERE job = $1 AND name NOT IN (SELECT name FROM job_outputs WHERE job = $1)
                   ORDER BY name, part, chunk";
        let found = self.readers.get().await?.with_long_timeout().sql(sql).bind(job).all().await?;
        self.delete_chunks(job, Fence::Ended, &found).await
    }

    /// `chunks` are whole parts, in order.
    async fn delete_chunks(
        &self,
        job: Uuid,
        fence: Fence,
        chunks: &[StoredChunk],
    ) -> Result<(), Error> {
        let sql = "DELETE FROM job_chunks
                   WHERE job = $1 AND name = $2 AND (part, chunk) >= ($3, $4) AND (part, chunk) <= ($5, $6)";
        let runs = chunks.chunk_by(|one, next| one.name == next.name && next.part - one.part <= 1);
        let batches: Vec<_> =
            runs.flat_map(|run| batches(run, |chunk| chunk.bytes as usize)).collect();
        for batch in batches {
            let Some(mut connection) = self.begin_fenced(job, fence).await? else { break };
            let (first, last) = (&batch[0], &batch[batch.len() - 1]);
            let delete = connection.sql(sql).bind(job).bind(&first.name);
            delete
                .bind(first.part)
                .bind(first.chunk)
                .bind(last.part)
                .bind(last.chunk)
                .run()
                .await?;
            connection.commit().await?;
        }
        Ok(())
    }

    async fn begin_fenced(&self, job: Uuid, fence: Fence) -> Result<Option<DbConnection>, Error> {
        let mut connection = self.writers.get().await?.begin().await?;
        if fence.holds(&mut connection, job).await? {
            return Ok(Some(connection));
        }
        connection.commit().await.map(|()| None)
    }
}
