//! A job's files, which are stored and read in chunks.

use std::ops::Range;

use futures_util::{Stream, TryStreamExt, stream};
use uuid::Uuid;

use super::JobStore;
use crate::store::Error;

/// What a job adds to a file at once. A file is its parts joined in the order of their numbers.
pub struct Part {
    pub name: String,
    pub number: i64,
    pub content: Vec<u8>,
}

impl Part {
    /// The file of what a job was given, beside its request. It goes when the job cannot go on.
    pub const INPUT: &str = ".input";
    /// The file of a job's finished items, a part each. It goes with the input.
    pub const ITEMS: &str = ".items";
    /// The file of a job's result.
    pub const RESULT: &str = ".result";
    /// The most that is stored in one row, or read in one statement.
    pub const CHUNK_BYTES: usize = 256 << 10;
}

/// The next chunks that together fit the size of one. Neither database reads a value to give its length.
const NEXT_CHUNKS: &str = "
    SELECT part, chunk, content FROM job_chunks
    WHERE job = $1 AND name = $2 AND (part, chunk) > ($3, $4) AND (part, chunk) <= (
        SELECT part, chunk FROM (
            SELECT part, chunk, sum(bytes) OVER (ORDER BY part, chunk) AS total FROM (
                SELECT part, chunk, length(content) AS bytes FROM job_chunks
                WHERE job = $1 AND name = $2 AND (part, chunk) > ($3, $4) AND part <= $5
                ORDER BY part, chunk LIMIT 512) AS sizes) AS totals
        WHERE total <= $6 ORDER BY total DESC LIMIT 1)
    ORDER BY part, chunk";

/// Chunks with the numbers of their parts, and their places in them.
type Page = Vec<(i64, i64, Vec<u8>)>;

impl JobStore {
    /// The names and sizes of the files that a job ended with.
    pub async fn files(&self, job: Uuid) -> Result<Vec<(String, i64)>, Error> {
        let sql = "SELECT name, bytes FROM job_outputs WHERE job = $1 AND name <> $2 ORDER BY name";
        self.readers.get().await?.sql(sql).bind(job).bind(Part::RESULT).all().await
    }

    /// The names and sizes of the files that a job would end with now, its result included.
    pub(super) async fn measure_files(&self, job: Uuid) -> Result<Vec<(String, i64)>, Error> {
        let sql = "SELECT name, sum(length(content)) FROM job_chunks
                   WHERE job = $1 AND name NOT IN ($2, $3) GROUP BY name";
        let mut connection = self.readers.get().await?.with_long_timeout();
        connection.sql(sql).bind(job).bind(Part::INPUT).bind(Part::ITEMS).all().await
    }

    /// A file, in chunks. Each is read when it is asked for, and no connection is held in between.
    pub fn read_file(
        &self,
        job: Uuid,
        name: &str,
    ) -> impl Stream<Item = Result<Vec<u8>, Error>> + use<> {
        self.pages(job, name, 0, i64::MAX).map_ok(|page| {
            page.into_iter().map(|(_, _, content)| content).collect::<Vec<_>>().concat()
        })
    }

    /// The items of those numbers, in order. An item is never larger than a chunk.
    pub fn read_items(
        &self,
        job: Uuid,
        numbers: Range<i64>,
    ) -> impl Stream<Item = Result<(i64, Vec<u8>), Error>> + use<> {
        let items = |page: Page| page.into_iter().map(|(number, _, item)| Ok((number, item)));
        self.pages(job, Part::ITEMS, numbers.start, numbers.end - 1)
            .map_ok(move |page| stream::iter(items(page)))
            .try_flatten()
    }

    fn pages(
        &self,
        job: Uuid,
        name: &str,
        first: i64,
        last: i64,
    ) -> impl Stream<Item = Result<Page, Error>> + use<> {
        let start = (self.readers.clone(), name.to_owned(), (first, -1));
        stream::try_unfold(start, move |(readers, name, (part, chunk))| async move {
            let mut connection = readers.get().await?;
            let next = connection.sql(NEXT_CHUNKS).bind(job).bind(&name).bind(part).bind(chunk);
            let page: Page = next.bind(last).bind(Part::CHUNK_BYTES as i64).all().await?;
            let end = page.last().map(|&(part, chunk, _)| (part, chunk));
            Ok(end.map(|end| (page, (readers, name, end))))
        })
    }
}
