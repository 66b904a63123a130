//! The job queue, which is apalis's and has tables of its own. A task there only names the work.

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use apalis::prelude::{BackendExt, TaskBuilder, WorkerBuilder, WorkerBuilderExt, WorkerContext};
use apalis_core::backend::WorkerFilter;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::future::BoxFuture;
use futures_util::stream;
use serde::{Deserialize, Serialize};
use sqlx::SqlitePool;
use tokio::sync::{mpsc, watch};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::JobStore;
use crate::store::cluster::heartbeat::{self, QUEUE_CHANNEL};
use crate::store::db::connection::{Connection, DbConnection, within};
use crate::store::db::postgres;
use crate::store::{Cluster, Error, PATIENCE, Tenancy};

/// A node that is at work waits this long before it takes more, so that an idle one comes first.
const HESITATION: Duration = Duration::from_millis(150);

#[derive(Clone, Copy)]
pub enum JobQueue {
    Long,
    /// A review takes seconds and someone is waiting, so it must not queue behind hours of training.
    Reviews,
    Ranges,
}

impl JobQueue {
    fn name(self) -> &'static str {
        match self {
            Self::Long => "long",
            Self::Reviews => "reviews",
            Self::Ranges => "ranges",
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum JobTask {
    Job(Uuid),
    Range { job: Uuid, start: i64 },
}

/// The later run may be one whose node has since lost its ticket, so a worker that has it queues it again.
#[derive(Debug, thiserror::Error)]
#[error("a later run has taken over")]
pub struct Superseded;

/// The first of each batch go first, so that a small job does not wait for all of a large one.
pub async fn push(
    connection: &mut DbConnection,
    lane: JobQueue,
    tickets: &[JobTask],
) -> Result<(), Error> {
    // apalis would stamp a task by this node's clock, and hold it back until the database's agrees.
    let now = connection.pick("SELECT 0", "SELECT floor(extract(epoch FROM now()))::bigint");
    let (now,): (i64,) = connection.sql(now).one().await?;
    let task = |(place, ticket): (usize, &JobTask)| {
        let task = TaskBuilder::new(serde_json::json!(ticket).to_string().into_bytes());
        // A job ends itself; a task fails only so that it is tried again.
        let task = task.max_attempts(1_000_000).run_at_timestamp(now as u64);
        match lane {
            JobQueue::Ranges => task.priority(usize::from(u16::MAX) - place).build(),
            _ => task.build(),
        }
    };
    let tasks: Vec<_> = tickets.iter().enumerate().map(task).collect();
    match &mut connection.connection {
        Connection::Sqlite(own) => {
            let pushed = apalis_sqlite::queries::push_tasks(&mut **own, lane.name(), &tasks);
            pushed.await.map_err(Error::new)
        }
        Connection::Postgres(own) => {
            within(PATIENCE, apalis_postgres::queries::push_tasks(&mut **own, lane.name(), tasks))
                .await?;
            let tidy = "DELETE FROM apalis.jobs WHERE id IN (
                            SELECT id FROM apalis.jobs WHERE status = 'Done' FOR UPDATE SKIP LOCKED)";
            connection.sql(tidy).run().await?;
            connection.sql("SELECT pg_notify($1, '')").bind(QUEUE_CHANNEL).run().await.map(drop)
        }
    }
}

/// Marks the queue's workers whose names start so as long dead. The next heartbeat of any other frees their tasks.
pub async fn give_up_tasks(connection: &mut DbConnection, prefix: &str) -> Result<(), Error> {
    let sql = "UPDATE apalis.workers SET last_seen = 'epoch' WHERE starts_with(id, $1)";
    connection.sql(sql).bind(prefix).run().await.map(drop)
}

impl JobStore {
    /// Gives a lane's tasks to `work`, so many at once, until the database fails. The work in hand
    /// is then dropped, and queued again.
    pub async fn work_on(
        &self,
        (lane, at_once): (JobQueue, usize),
        work: impl Fn(JobTask) -> BoxFuture<'static, Result<(), Superseded>>
        + Clone
        + Send
        + Sync
        + 'static,
    ) -> Result<(), Error> {
        let (in_hand, (nudge, mut nudges)) = (Arc::new(()), mpsc::channel(1));
        let nudging = relay_arrivals(self.arrivals.subscribe(), Arc::downgrade(&in_hand), nudge);
        let _nudging = AbortOnDropHandle::new(tokio::spawn(nudging));
        // The queue is read whenever its worker is woken, so the work itself runs apart from that.
        let wake_ups = stream::poll_fn(move |context| {
            while let Poll::Ready(Some(())) = nudges.poll_recv(context) {}
            Poll::<Option<()>>::Pending
        });
        let counter = Arc::downgrade(&in_hand);
        let work = move |ticket: JobTask| {
            let (counted, task) =
                (counter.upgrade(), AbortOnDropHandle::new(tokio::spawn(work(ticket))));
            async move {
                let _counted = counted;
                task.await.map_err(Error::new)?.map_err(Error::new)
            }
        };
        // The two queues have no common type whose bounds could be spelt out in less.
        macro_rules! run {
            ($name:expr, $queue:expr) => {{
                let worker = WorkerBuilder::new($name).backend($queue.poll_with_stream(wake_ups));
                worker.concurrency(at_once).build(work).run()
            }};
        }
        match &*self.tenancy {
            Tenancy::Sole { writer, .. } => {
                let queue = self.open_sole_queue(writer, lane).await?;
                run!(Uuid::new_v4().to_string(), queue).await.map_err(Error::new)
            }
            Tenancy::Shared(cluster) => {
                let mut is_up = cluster.heartbeat.is_up.subscribe();
                let _ = is_up.wait_for(|&is_up| is_up).await;
                let (name, queue) = self.open_shared_queue(cluster, lane).await?;
                // apalis registers a worker by this node's clock, and only heartbeats go by the
                // database's. So one is sent before the worker takes a task.
                let worker = WorkerContext::new(&name);
                let queue = queue.after_start(move |queue| {
                    let (pool, worker) = (queue.pool().clone(), worker.clone());
                    async move {
                        let mut connection = pool.acquire().await?;
                        apalis_postgres::queries::keep_alive(&mut *connection, lane.name(), &worker)
                            .await
                    }
                });
                tokio::select! {
                    ended = run!(name, queue) => ended.map_err(Error::new),
                    // apalis would wait for a silent database for good.
                    _ = is_up.changed() => Err(Error::new("the database is not answering")),
                }
            }
        }
    }

    /// Whatever a worker still holds was left by one that is gone, and need not wait to be missed.
    async fn open_sole_queue(
        &self,
        writer: &SqlitePool,
        lane: JobQueue,
    ) -> Result<SqliteStorage<JobTask>, Error> {
        use apalis_sqlite::{Config, queries};
        let freed = queries::reenqueue_orphaned(writer, i64::MIN, lane.name(), &WorkerFilter::None);
        freed.await.map_err(Error::new)?;
        for tidy in [
            "DELETE FROM Jobs WHERE job_type = $1 AND status = 'Done'",
            "DELETE FROM Workers WHERE worker_type = $1 AND NOT EXISTS (SELECT 1 FROM Jobs WHERE lock_by = Workers.id)",
        ] {
            self.writers.get().await?.sql(tidy).bind(lane.name()).run().await?;
        }
        Ok(SqliteStorage::new(writer)
            .with_config(Config::default().queue(lane.name()).batch_size(1)))
    }

    /// With a new name for its worker, since the last may hold a task that it never heard of.
    async fn open_shared_queue(
        &self,
        cluster: &Cluster,
        lane: JobQueue,
    ) -> Result<(String, PostgresStorage<JobTask>), Error> {
        let prefix = format!("{}/{}/", cluster.heartbeat.node, lane.name());
        let mut connection = self.writers.get().await?;
        give_up_tasks(&mut connection, &prefix).await?;
        let tidy = "DELETE FROM apalis.workers WHERE id IN (
                        SELECT id FROM apalis.workers WHERE last_seen < now() - interval '1 day'
                        AND NOT EXISTS (SELECT 1 FROM apalis.jobs WHERE lock_by = workers.id) FOR UPDATE SKIP LOCKED)";
        connection.sql(tidy).run().await?;
        let config = apalis_postgres::Config::default().queue(lane.name()).batch_size(1);
        let config = config
            .heartbeat_interval(heartbeat::INTERVAL)
            .missed_heartbeats(heartbeat::MISSED_BEATS as usize);
        let queue = PostgresStorage::new(&postgres::pool(&cluster.heartbeat.options, 1));
        Ok((format!("{prefix}{}", Uuid::new_v4()), queue.with_config(config)))
    }
}

/// The later nudge also covers an arrival that came while the queue was being read.
async fn relay_arrivals(
    mut arrivals: watch::Receiver<()>,
    in_hand: std::sync::Weak<()>,
    nudge: mpsc::Sender<()>,
) {
    while arrivals.changed().await.is_ok() {
        if in_hand.strong_count() == 1 {
            let _ = nudge.try_send(());
        }
        sleep(HESITATION).await;
        let _ = nudge.try_send(());
    }
}
