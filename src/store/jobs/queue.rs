//! The job queue, which is apalis's and has tables of its own. A task there only names the work.

use apalis::prelude::TaskBuilder;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::store::cluster::heartbeat::QUEUE_CHANNEL;
use crate::store::db::connection::{Connection, DbConnection, DbPool, within};
use crate::store::{Error, TIMEOUT};

#[derive(Clone, Copy)]
pub enum JobQueue {
    Long,
    /// A review takes seconds and someone is waiting, so it must not queue behind hours of training.
    Reviews,
    /// Those that a client's quota pays for, which must not hold up the operator's.
    ClientReviews,
    Ranges,
}

impl JobQueue {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Long => "long",
            Self::Reviews => "reviews",
            Self::ClientReviews => "client_reviews",
            Self::Ranges => "ranges",
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum JobTask {
    Job(Uuid),
    Range { job: Uuid, start: i64 },
    Resumed { job: Uuid, resumes: i64 },
}

/// An attempt stopped before the end of its task, so the task goes back in the queue.
///
/// Either the server is shutting down, or a newer attempt replaced this one. The newer one may never
/// finish: its start may have reached the database late, from a node that has since died.
#[derive(Debug, thiserror::Error)]
#[error("the attempt did not finish its work")]
pub struct Unfinished;

/// The first of each batch of ranges go first, so that a small job does not wait for all of a large one.
pub async fn push(
    connection: &mut DbConnection,
    queue: JobQueue,
    tasks: &[JobTask],
) -> Result<(), Error> {
    // apalis would stamp a task by this node's clock, and hold it back until the database's agrees.
    let now = connection.pick("SELECT 0", "SELECT floor(extract(epoch FROM now()))::bigint");
    let (now,): (i64,) = connection.sql(now).one().await?;
    let build = |(place, task): (usize, &JobTask)| {
        let task = TaskBuilder::new(serde_json::to_vec(task).expect("a task is plain data"));
        // A job ends itself; a task fails only so that it is tried again.
        let task = task.max_attempts(1_000_000).run_at_timestamp(now as u64);
        match queue {
            JobQueue::Ranges => task.priority(usize::from(u16::MAX) - place).build(),
            _ => task.build(),
        }
    };
    let tasks: Vec<_> = tasks.iter().enumerate().map(build).collect();
    match &mut connection.connection {
        Connection::Sqlite(own) => {
            apalis_sqlite::queries::push_tasks(&mut **own, queue.name(), &tasks)
                .await
                .map_err(Error::new)
        }
        Connection::Postgres(own) => {
            within(TIMEOUT, apalis_postgres::queries::push_tasks(&mut **own, queue.name(), tasks))
                .await?;
            notify(connection).await
        }
    }
}

/// Lets other nodes take a stopped worker's tasks at once. In SQLite, the next worker frees them.
pub async fn hand_back(
    writers: &DbPool,
    queue: JobQueue,
    worker: &str,
    task_ids: &[String],
) -> Result<(), Error> {
    let mut connection = writers.get().await?;
    let Connection::Postgres(own) = &mut connection.connection else { return Ok(()) };
    let freed =
        apalis_postgres::queries::reenqueue_abandoned(&mut **own, queue.name(), worker, task_ids);
    within(TIMEOUT, freed).await?;
    notify(&mut connection).await
}

async fn notify(connection: &mut DbConnection) -> Result<(), Error> {
    connection.sql("SELECT pg_notify($1, '')").bind(QUEUE_CHANNEL).run().await.map(drop)
}
