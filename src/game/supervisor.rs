//! How an engine learns of deadlines, cancellation and spare threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

/// What a spare thread is asked to do. It must return soon after its own supervisor says stop.
pub type Help<'a> = &'a (dyn Fn(&dyn Supervisor) + Sync);

pub trait Supervisor {
    /// Whether to go on. Engines ask every few dozen microseconds; the call may block while
    /// more urgent work runs.
    fn proceed(&self) -> bool;

    /// Runs `own` on this thread and, until that returns, `help` on each thread that is spare.
    /// There may be none, and a helper may be paused for good, so `own` must never wait for one.
    fn with_help(&self, _help: Help, own: &mut dyn FnMut()) {
        own();
    }
}

/// Supervises work outside the server's pool. The default never stops it, and has no helpers.
#[derive(Clone, Copy, Default)]
pub struct Alarm<'a> {
    pub deadline: Option<Instant>,
    pub interrupt: Option<&'a AtomicBool>,
    pub helpers: usize,
}

impl Alarm<'_> {
    pub fn until(deadline: Option<Instant>) -> Self {
        Self { deadline, ..Self::default() }
    }
}

impl Supervisor for Alarm<'_> {
    fn proceed(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
            && self.interrupt.is_none_or(|flag| !flag.load(Ordering::Relaxed))
    }

    fn with_help(&self, help: Help, own: &mut dyn FnMut()) {
        let is_done = AtomicBool::new(false);
        let until_done = Alarm { deadline: self.deadline, interrupt: Some(&is_done), helpers: 0 };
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

/// A supervisor, with a deadline of one's own for a single search.
pub struct Within<'a> {
    pub deadline: Option<Instant>,
    pub supervisor: &'a dyn Supervisor,
}

impl Supervisor for Within<'_> {
    fn proceed(&self) -> bool {
        self.supervisor.proceed() && Alarm::until(self.deadline).proceed()
    }
}
