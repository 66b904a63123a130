//! Takes tasks from a queue, and hands back those that it does not finish.

use std::collections::HashSet;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use apalis::prelude::{BackendExt, TaskId, WorkerBuilder, WorkerBuilderExt, WorkerContext};
use apalis_core::backend::WorkerFilter;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::future::BoxFuture;
use futures_util::stream;
use parking_lot::Mutex;
use sqlx::SqlitePool;
use tokio::sync::{mpsc, watch};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use uuid::Uuid;

use super::JobStore;
use super::queue::{self, JobQueue, JobTask, Unfinished};
use crate::store::cluster::heartbeat;
use crate::store::db::postgres;
use crate::store::{Cluster, Error, Topology};

/// A node that is at work waits this long before it takes more, so that an idle one comes first.
const BUSY_DELAY: Duration = Duration::from_millis(150);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

type Handler = Arc<dyn Fn(JobTask) -> BoxFuture<'static, Result<(), Unfinished>> + Send + Sync>;

impl JobStore {
    /// Gives a queue's tasks to `handler`, so many at once. At `shutdown` it takes no more, waits
    /// for those that are running, and hands back the unfinished ones.
    pub async fn consume(
        &self,
        queue: JobQueue,
        concurrency: usize,
        shutdown: &CancellationToken,
        handler: Handler,
    ) {
        while !shutdown.is_cancelled() {
            // With a new name each time, since the last worker may hold a task that it never heard of.
            let worker = Arc::new(Worker {
                name: Uuid::new_v4().to_string(),
                queue,
                handler: handler.clone(),
                running: TaskTracker::new(),
                abort: CancellationToken::new(),
                unfinished: Mutex::default(),
            });
            // apalis's own graceful stop can leave a fetch half done, which holds SQLite's one writer.
            tokio::select! {
                biased;
                () = shutdown.cancelled() => {}
                ended = worker.run(self, concurrency) => {
                    tracing::warn!(?ended, "the job queue failed, and will be opened again");
                    worker.abort.cancel();
                    shutdown.run_until_cancelled(sleep(RETRY_INTERVAL)).await;
                }
            }
            worker.running.close();
            worker.running.wait().await;
            let unfinished: Vec<_> = worker.unfinished.lock().drain().collect();
            while !unfinished.is_empty()
                && queue::hand_back(&self.writers, queue, &worker.name, &unfinished).await.is_err()
                && shutdown.run_until_cancelled(sleep(RETRY_INTERVAL)).await.is_some()
            {}
        }
    }
}

struct Worker {
    name: String,
    queue: JobQueue,
    handler: Handler,
    running: TaskTracker,
    abort: CancellationToken,
    /// The ids of the tasks that it took and has not finished.
    unfinished: Mutex<HashSet<String>>,
}

impl Worker {
    /// Runs until the database fails. Dropping it leaves its tasks running.
    async fn run(self: &Arc<Self>, store: &JobStore, concurrency: usize) -> Result<(), Error> {
        let (wake, mut wake_ups) = mpsc::channel(1);
        let relay = relay_arrivals(store.arrivals.subscribe(), self.running.clone(), wake);
        let _relay = AbortOnDropHandle::new(tokio::spawn(relay));
        // apalis reads the queue whenever its worker is woken.
        let wake_ups = stream::poll_fn(move |context| {
            while let Poll::Ready(Some(())) = wake_ups.poll_recv(context) {}
            Poll::<Option<()>>::Pending
        });
        let worker = self.clone();
        let handle = move |task: JobTask, id: TaskId| worker.clone().handle(task, id.to_string());
        // The two queues have no common type whose bounds could be spelt out in less.
        macro_rules! run {
            ($storage:expr) => {{
                let worker = WorkerBuilder::new(self.name.clone())
                    .backend($storage.poll_with_stream(wake_ups));
                worker.concurrency(concurrency).build(handle).run()
            }};
        }
        match &*store.topology {
            Topology::Single { writer, .. } => {
                let storage = self.open_sqlite(writer).await?;
                run!(storage).await.map_err(Error::new)
            }
            Topology::Cluster(cluster) => {
                let mut is_up = cluster.heartbeat.is_up.subscribe();
                let _ = is_up.wait_for(|&is_up| is_up).await;
                // apalis registers a worker by this node's clock, and only heartbeats go by the
                // database's. So one is sent before the worker takes a task.
                let (queue, worker) = (self.queue.name(), WorkerContext::new(&self.name));
                let storage = self.open_postgres(cluster).after_start(move |storage| {
                    let (pool, worker) = (storage.pool().clone(), worker.clone());
                    async move {
                        let mut connection = pool.acquire().await?;
                        apalis_postgres::queries::keep_alive(&mut *connection, queue, &worker).await
                    }
                });
                tokio::select! {
                    ended = run!(storage) => ended.map_err(Error::new),
                    // apalis would wait for a silent database for good.
                    _ = is_up.changed() => Err(Error::new("the database is not answering")),
                }
            }
        }
    }

    /// The work is spawned, so that its wake-ups do not make apalis read the queue.
    async fn handle(self: Arc<Self>, task: JobTask, id: String) -> Result<(), Error> {
        self.unfinished.lock().insert(id.clone());
        let work = self.abort.clone().run_until_cancelled_owned((self.handler)(task));
        let outcome = self.running.spawn(work).await.map_err(Error::new)?;
        outcome.unwrap_or(Err(Unfinished)).map_err(Error::new)?;
        self.unfinished.lock().remove(&id);
        Ok(())
    }

    /// Whatever a worker still holds was left by one that is gone, and need not wait to be missed.
    async fn open_sqlite(&self, writer: &SqlitePool) -> Result<SqliteStorage<JobTask>, Error> {
        let queue = self.queue.name();
        apalis_sqlite::queries::reenqueue_orphaned(writer, i64::MIN, queue, &WorkerFilter::None)
            .await?;
        let config = apalis_sqlite::Config::default().queue(queue).batch_size(1);
        Ok(SqliteStorage::new(writer).with_config(config))
    }

    fn open_postgres(&self, cluster: &Cluster) -> PostgresStorage<JobTask> {
        let config = apalis_postgres::Config::default()
            .queue(self.queue.name())
            .batch_size(1)
            .heartbeat_interval(heartbeat::INTERVAL)
            .missed_heartbeats(heartbeat::MISSED_BEATS as usize);
        PostgresStorage::new(&postgres::pool(&cluster.heartbeat.options, 1)).with_config(config)
    }
}

/// The later wake-up also covers an arrival that came while the queue was being read.
async fn relay_arrivals(
    mut arrivals: watch::Receiver<()>,
    running: TaskTracker,
    wake: mpsc::Sender<()>,
) {
    while arrivals.changed().await.is_ok() {
        if running.is_empty() {
            let _ = wake.try_send(());
        }
        sleep(BUSY_DELAY).await;
        let _ = wake.try_send(());
    }
}
