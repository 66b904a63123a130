//! A running task's side of the pool.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::rank::{Rank, Terms};
use super::scheduler::{Scheduler, Signal};
use crate::game::Supervisor;

pub struct Turn<'a> {
    scheduler: &'a Arc<Scheduler>,
    terms: Terms,
    rank: Rank,
    signal: Arc<Signal>,
    /// Time spent holding a worker, up to `counted_until`.
    work: Cell<Duration>,
    counted_until: Cell<Instant>,
    has_worker: Cell<bool>,
}

impl<'a> Turn<'a> {
    pub fn new(
        scheduler: &'a Arc<Scheduler>,
        terms: Terms,
        rank: Rank,
        signal: Arc<Signal>,
    ) -> Self {
        let (work, counted_until) = (Cell::default(), Cell::new(Instant::now()));
        Self { scheduler, terms, rank, signal, work, counted_until, has_worker: Cell::new(true) }
    }

    pub fn has_worker(&self) -> bool {
        self.has_worker.get()
    }
}

impl Supervisor for Turn<'_> {
    fn proceed(&self) -> bool {
        let now = Instant::now();
        let work = self.work.get() + (now - self.counted_until.replace(now));
        self.work.set(work);
        let (is_spent, deadline) = match self.terms {
            Terms::Query { deadline } => (now >= deadline, Some(deadline)),
            Terms::SelfPlay { work_limit } => (work >= work_limit, None),
        };
        if is_spent || self.signal.is_cancelled() || !self.has_worker() {
            return false;
        }
        self.has_worker.set(self.scheduler.give_way(self.rank.after(work), &self.signal, deadline));
        self.counted_until.set(Instant::now());
        self.has_worker()
    }
}
