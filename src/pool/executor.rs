//! A job's side of the pool. Its threads are its own, and each waits for a worker before it works.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tilewright_core::{Executor, SearchControl};
use tokio::sync::oneshot;

use super::scheduler::{Scheduler, Signal, step_behind_the_network_threads};
use super::turn::Turn;
use super::{Error, Pool, Terms};

#[derive(Clone)]
pub struct JobExecutor {
    scheduler: Arc<Scheduler>,
    size: usize,
    terms: Terms,
    signal: Arc<Signal>,
}

impl Pool {
    pub fn executor(&self, size: usize, search_time: Duration) -> JobExecutor {
        let terms = Terms::Job { search_time };
        JobExecutor { scheduler: self.scheduler.clone(), size, terms, signal: Arc::default() }
    }

    /// Runs `work` on a new thread that holds no worker, and so should leave its labour to a crew.
    /// Dropping the future does not stop it.
    pub async fn lead<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, receiver) = oneshot::channel();
        // A thread that the system refuses drops the sender.
        let _ = thread::Builder::new().name("job".into()).spawn(move || {
            step_behind_the_network_threads();
            let _ = sender.send(catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::Panicked));
        });
        receiver.await.map_err(|_| Error::Overloaded)?
    }
}

impl JobExecutor {
    pub fn cancel(&self) {
        self.scheduler.cancel(&self.signal);
    }
}

impl Executor for JobExecutor {
    fn size(&self) -> usize {
        self.size
    }

    fn is_cancelled(&self) -> bool {
        self.signal.is_cancelled()
    }

    fn work(&self, work: &mut dyn FnMut(&dyn SearchControl)) {
        if let Some(rank) = self.scheduler.claim_worker(self.terms, &self.signal) {
            work(&Shift(Turn::new(&self.scheduler, self.terms, rank, self.signal.clone()), self).0);
        }
    }
}

/// Hands its worker back however it ends.
struct Shift<'a>(Turn<'a>, &'a JobExecutor);

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        if self.0.has_worker() {
            self.1.scheduler.return_worker();
        }
    }
}
