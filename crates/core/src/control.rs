//! How an engine learns of deadlines, cancellation and spare threads.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::Budget;

/// What a spare thread is asked to do. It must return soon after its own control says stop.
pub type HelperTask<'a> = &'a (dyn Fn(&dyn SearchControl) + Sync);

/// Tells a search when to stop, and may pause it or lend it threads.
pub trait SearchControl {
    /// Whether to go on. Engines ask every few dozen microseconds; the call may block while
    /// more urgent work runs.
    fn proceed(&self) -> bool;

    /// Whether it said stop for a reason other than the budget's time, such as a cancellation.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// How long it is until the deadline, for a search that plans by that. Nothing if there is none.
    fn time_left(&self) -> Option<Duration> {
        None
    }

    /// The most that one search may take, in a task that makes many.
    fn search_time(&self) -> Option<Duration> {
        None
    }

    /// Runs `own` on this thread and, until that returns, `help` on each thread that is spare.
    /// There may be none, and a helper may be paused for good, so `own` must never wait for one.
    fn with_help(&self, _help: HelperTask, own: &mut dyn FnMut()) {
        own();
    }
}

/// Controls work outside the server's pool. The default never stops it, and has no helpers.
#[derive(Clone, Copy, Default)]
pub struct SearchLimits<'a> {
    /// When the budget's time runs out.
    pub deadline: Option<Instant>,
    /// Stops the search once it is set.
    pub interrupt: Option<&'a AtomicBool>,
    /// How many more threads it may use.
    pub helpers: usize,
}

impl SearchLimits<'_> {
    /// With no interrupt and no helpers.
    pub fn until(deadline: Option<Instant>) -> Self {
        Self { deadline, ..Self::default() }
    }
}

impl SearchControl for SearchLimits<'_> {
    fn proceed(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline) && !self.is_interrupted()
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    fn time_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }

    fn with_help(&self, help: HelperTask, own: &mut dyn FnMut()) {
        let is_done = AtomicBool::new(false);
        let until_done =
            SearchLimits { deadline: self.deadline, interrupt: Some(&is_done), helpers: 0 };
        thread::scope(|scope| {
            for _ in 0..self.helpers {
                // The work gets done without a thread that the system refuses.
                let _ = thread::Builder::new().spawn_scoped(scope, || help(&until_done));
            }
            let outcome = catch_unwind(AssertUnwindSafe(own));
            is_done.store(true, Ordering::Relaxed);
            outcome.unwrap_or_else(|panic| resume_unwind(panic));
        });
    }
}

/// Ends one of a long task's searches when it has had its time. Time spent paused does not count,
/// so a busy server makes a job slower but no weaker.
pub struct SearchClock<'a> {
    control: &'a dyn SearchControl,
    deadline: Cell<Option<Instant>>,
}

impl<'a> SearchClock<'a> {
    /// Starts the clock.
    pub fn new(budget: Budget, control: &'a dyn SearchControl) -> Self {
        let time = budget.time().or(control.search_time());
        Self {
            control,
            deadline: Cell::new(time.and_then(|time| Instant::now().checked_add(time))),
        }
    }
}

impl SearchControl for SearchClock<'_> {
    fn proceed(&self) -> bool {
        let Some(deadline) = self.deadline.get() else { return self.control.proceed() };
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { return false };
        let may_proceed = self.control.proceed();
        self.deadline.set(Some(Instant::now() + left));
        may_proceed
    }

    fn is_interrupted(&self) -> bool {
        self.control.is_interrupted()
    }

    fn time_left(&self) -> Option<Duration> {
        SearchLimits::until(self.deadline.get()).time_left()
    }
}

/// Consults a control after each so many units of work, where a unit is too small to ask every time.
pub struct Poller<'a> {
    control: &'a dyn SearchControl,
    interval: usize,
    work: Cell<usize>,
}

impl<'a> Poller<'a> {
    /// `interval` should be about 100 µs of work.
    pub fn new(control: &'a dyn SearchControl, interval: usize) -> Self {
        Self { control, interval, work: Cell::new(0) }
    }

    /// Counts some work, and gives false if the control was then asked and said stop.
    #[inline]
    pub fn add(&self, work: usize) -> bool {
        let total = self.work.get() + work;
        self.work.set(if total < self.interval { total } else { 0 });
        total < self.interval || self.control.proceed()
    }
}
