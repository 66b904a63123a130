//! The threads that search.
//!
//! Only `workers` tasks run at a time, but a task that has started keeps its own thread. At each
//! check with its control, it gives way to any waiting task of a better rank and sleeps until
//! its turn comes again. So a quick query waits at most a millisecond for each slow one, and no search
//! has to be restarted or written as a state machine. A long query may borrow idle workers as helpers,
//! which give way to everything.

mod control;
mod executor;
mod rank;
mod scheduler;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tilewright_core::SearchControl;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout_at;

use self::control::TaskControl;
pub use self::executor::JobExecutor;
pub use self::rank::TaskKind;
pub use self::scheduler::Load;
use self::scheduler::{SEARCH_NICENESS, Scheduler, lower_thread_priority};

/// Self-play with no more work than this never waits outside the pool.
pub const BRIEF_WORK: Duration = Duration::from_millis(20);
/// Longer self-play does beyond this, since each paused search holds a thread and a growing table.
const SELF_PLAY_TASKS_PER_WORKER: usize = 16;
/// Beside a search, such a thread gets about a sixth of the core.
const BACKGROUND_NICENESS: i32 = 12;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("too many searches are waiting")]
    Overloaded,
    #[error("a search failed")]
    Panicked,
}

pub struct Pool {
    scheduler: Arc<Scheduler>,
    workers: usize,
    query_slots: Arc<Semaphore>,
    self_play_slots: Arc<Semaphore>,
}

impl Pool {
    /// A pool that refuses a query when `max_queries` are already running or waiting.
    pub fn new(workers: usize, max_queries: usize) -> Self {
        Self {
            scheduler: Scheduler::new(workers),
            workers,
            query_slots: Arc::new(Semaphore::new(max_queries)),
            self_play_slots: Arc::new(Semaphore::new(workers * SELF_PLAY_TASKS_PER_WORKER)),
        }
    }

    pub fn workers(&self) -> usize {
        self.workers
    }

    pub fn load(&self) -> Load {
        self.scheduler.load()
    }

    pub fn executor(&self, size: usize, search_time: Duration) -> JobExecutor {
        JobExecutor::new(self.scheduler.clone(), size, search_time)
    }

    /// Runs `work` on a new thread that holds no worker, and so should leave its computing to an executor.
    /// Dropping the future does not stop it.
    pub async fn spawn_job_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        on_new_thread("job", SEARCH_NICENESS, work).await
    }

    /// The same for work that cannot be paused or waits for input, and so must not hold a worker.
    /// The system runs it behind the searches.
    pub async fn spawn_background<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        on_new_thread("background", BACKGROUND_NICENESS, work).await
    }

    /// Runs `work` on a worker. Dropping the future cancels it.
    pub async fn run<T: Send + 'static>(
        &self,
        kind: TaskKind,
        work: impl FnOnce(&dyn SearchControl) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let slot = match kind {
            TaskKind::Query { .. } => {
                Some(self.query_slots.clone().try_acquire_owned().map_err(|_| Error::Overloaded)?)
            }
            TaskKind::SelfPlay { work_limit, .. } if work_limit <= BRIEF_WORK => None,
            _ => self.self_play_slots.clone().acquire_owned().await.ok(),
        };
        let (sender, mut receiver) = oneshot::channel();
        let scheduler = self.scheduler.clone();
        let mut submission = self.scheduler.submit(kind, move |rank, signal| {
            let control = TaskControl::new(&scheduler, kind, rank, signal);
            let result = catch_unwind(AssertUnwindSafe(|| work(&control)));
            drop(slot);
            // No receiver means that the client has gone.
            let _ = sender.send(result.map_err(|_| Error::Panicked));
            control.has_worker()
        });
        // Work is dropped unrun only if the system would not start a thread for it.
        let unrun = |_| Error::Overloaded;
        if let TaskKind::Query { deadline, .. } = kind {
            match timeout_at(deadline.into(), &mut receiver).await {
                Ok(result) => return result.map_err(unrun)?,
                Err(_) => submission.hurry(),
            }
        }
        receiver.await.map_err(unrun)?
    }
}

async fn on_new_thread<T: Send + 'static>(
    name: &str,
    niceness: i32,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = oneshot::channel();
    // A thread that the system refuses drops the sender.
    let _ = thread::Builder::new().name(name.into()).spawn(move || {
        lower_thread_priority(niceness);
        let _ = sender.send(catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::Panicked));
    });
    receiver.await.map_err(|_| Error::Overloaded)?
}
