//! A job's side of the pool. Its threads are its own, and each waits for a worker before it works.

use std::sync::Arc;
use std::time::Duration;

use tilewright_core::{Executor, SearchControl};

use super::control::TaskControl;
use super::rank::TaskKind;
use super::scheduler::{Scheduler, Signal};

#[derive(Clone)]
pub struct JobExecutor {
    scheduler: Arc<Scheduler>,
    size: usize,
    kind: TaskKind,
    signal: Arc<Signal>,
}

impl JobExecutor {
    pub fn new(scheduler: Arc<Scheduler>, size: usize, search_time: Duration) -> Self {
        Self { scheduler, size, kind: TaskKind::Job { search_time }, signal: Arc::default() }
    }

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
        if let Some(rank) = self.scheduler.claim_worker(self.kind, &self.signal) {
            work(
                &HeldWorker(
                    TaskControl::new(&self.scheduler, self.kind, rank, self.signal.clone()),
                    self,
                )
                .0,
            );
        }
    }
}

/// Hands its worker back however it ends.
struct HeldWorker<'a>(TaskControl<'a>, &'a JobExecutor);

impl Drop for HeldWorker<'_> {
    fn drop(&mut self) {
        if self.0.has_worker() {
            self.1.scheduler.return_worker();
        }
    }
}
