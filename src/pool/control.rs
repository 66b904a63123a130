//! A running task's side of the pool.

use std::cell::Cell;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tilewright_core::{HelperTask, SearchControl};

use super::rank::{Rank, TaskKind};
use super::scheduler::{Scheduler, Signal};

/// How long a job keeps a worker while another job waits.
const JOB_SLICE: Duration = Duration::from_millis(5);
/// A task that has been told to stop may take this long to answer. After that it gives way again.
const GRACE: Duration = Duration::from_millis(1);

pub struct TaskControl<'a> {
    scheduler: &'a Arc<Scheduler>,
    kind: TaskKind,
    rank: Cell<Rank>,
    signal: Arc<Signal>,
    /// Time spent holding a worker, up to `counted_until`.
    work: Cell<Duration>,
    counted_until: Cell<Instant>,
    has_worker: Cell<bool>,
    /// The work that it had done when it was told to stop.
    stopped_at: Cell<Option<Duration>>,
}

impl<'a> TaskControl<'a> {
    pub fn new(
        scheduler: &'a Arc<Scheduler>,
        kind: TaskKind,
        rank: Rank,
        signal: Arc<Signal>,
    ) -> Self {
        let (work, counted_until) = (Cell::default(), Cell::new(Instant::now()));
        let rank = Cell::new(rank);
        Self {
            scheduler,
            kind,
            rank,
            signal,
            work,
            counted_until,
            has_worker: Cell::new(true),
            stopped_at: Cell::default(),
        }
    }

    pub fn has_worker(&self) -> bool {
        self.has_worker.get()
    }

    fn give_way(&self, work: Duration, deadline: Option<Instant>) {
        let rank = self.rank_after(work);
        let resumed = match self.has_worker() {
            true => self.scheduler.give_way(rank, &self.signal, deadline),
            false => self.scheduler.reclaim_worker(rank, &self.signal),
        };
        if let Some(promoted) = resumed.filter(|&own| own != rank) {
            self.rank.set(promoted);
            self.work.set(Duration::ZERO);
        }
        self.has_worker.set(resumed.is_some());
        self.counted_until.set(Instant::now());
    }

    fn rank_after(&self, work: Duration) -> Rank {
        let TaskKind::Job { .. } = self.kind else { return self.rank.get().after(work) };
        if work >= JOB_SLICE {
            self.work.set(Duration::ZERO);
            self.rank.set(self.rank.get().requeued());
        }
        self.rank.get()
    }
}

impl SearchControl for TaskControl<'_> {
    fn proceed(&self) -> bool {
        let now = Instant::now();
        let work = self.work.get() + (now - self.counted_until.replace(now));
        self.work.set(work);
        let (is_spent, deadline) = match self.kind {
            TaskKind::Query { deadline, .. } => (now >= deadline, Some(deadline)),
            TaskKind::SelfPlay { work_limit, .. } => (work >= work_limit, None),
            TaskKind::Job { .. } => (false, None),
        };
        let is_stopped = is_spent || self.signal.is_cancelled();
        match self.stopped_at.get() {
            None if !is_stopped => self.give_way(work, deadline),
            Some(stopped_at) if work >= stopped_at + GRACE => self.give_way(work, None),
            _ => {}
        }
        if self.stopped_at.get().is_none() && (is_stopped || !self.has_worker()) {
            self.stopped_at.set(Some(work));
        }
        self.stopped_at.get().is_none()
    }

    fn is_interrupted(&self) -> bool {
        self.signal.is_cancelled()
    }

    fn time_left(&self) -> Option<Duration> {
        match self.kind {
            TaskKind::Query { deadline, .. } => {
                Some(deadline.saturating_duration_since(Instant::now()))
            }
            TaskKind::SelfPlay { work_limit, .. } => {
                Some(work_limit.saturating_sub(self.work.get()))
            }
            TaskKind::Job { .. } => None,
        }
    }

    fn search_time(&self) -> Option<Duration> {
        if let TaskKind::Job { search_time } = self.kind { Some(search_time) } else { None }
    }

    /// Only a query gets help: a bot game's budget is in one worker's time.
    fn with_help(&self, help: HelperTask, own: &mut dyn FnMut()) {
        let (scheduler, kind @ TaskKind::Query { .. }) = (self.scheduler, self.kind) else {
            return own();
        };
        thread::scope(|scope| {
            let helpers = scheduler.claim_helpers(self.rank.get());
            for (rank, signal) in helpers.helpers.iter().cloned() {
                let helper = Helper(TaskControl::new(scheduler, kind, rank, signal));
                // The work gets done without a thread that the system refuses.
                let _ = thread::Builder::new()
                    .name("search".into())
                    .spawn_scoped(scope, move || helper.run(help));
            }
            own();
        });
    }
}

/// Hands its worker back however it ends.
struct Helper<'a>(TaskControl<'a>);

impl Helper<'_> {
    fn run(self, help: HelperTask) {
        help(&self.0);
    }
}

impl Drop for Helper<'_> {
    fn drop(&mut self) {
        self.0.scheduler.release(self.0.has_worker());
    }
}
