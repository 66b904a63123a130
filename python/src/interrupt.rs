//! Work that runs without the GIL, and that Ctrl-C stops.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tilewright_core::{HelperTask, SearchControl, SearchLimits};

/// Each look at the signals takes the GIL, which a busy thread may keep for 5 ms.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static IS_IN_HANDLER: Cell<bool> = const { Cell::new(false) };
}

/// Controls work on the thread that Python called, and runs Python's signal handlers meanwhile.
pub struct Signals<'a> {
    /// Set once a handler has raised, for the other threads to see.
    pub stop: &'a AtomicBool,
    /// The deadline and the helpers, which may be set once the work is ready to start.
    limits: Cell<SearchLimits<'a>>,
    next_look: Cell<Instant>,
    raised: OnceCell<PyErr>,
}

/// Runs `work` without the GIL. If a signal handler raises meanwhile, that is the outcome.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Signals) -> PyResult<T> + Send,
) -> PyResult<T> {
    // The search that was interrupted is still using this thread's tables.
    if IS_IN_HANDLER.get() {
        return Err(PyRuntimeError::new_err("a signal handler cannot search during a search"));
    }
    py.detach(|| {
        let stop = &AtomicBool::new(false);
        let signals = Signals {
            stop,
            limits: SearchLimits { interrupt: Some(stop), ..SearchLimits::default() }.into(),
            next_look: (Instant::now() + SIGNAL_INTERVAL).into(),
            raised: OnceCell::new(),
        };
        let outcome = work(&signals);
        signals.raised.into_inner().map_or(outcome, Err)
    })
}

impl Signals<'_> {
    pub fn limit(&self, deadline: Option<Instant>, helpers: usize) {
        self.limits.set(SearchLimits { deadline, helpers, interrupt: Some(self.stop) });
    }

    /// Runs the handlers of any signals that have come, if it is time to.
    pub fn look(&self) {
        if Instant::now() < self.next_look.get() || self.is_interrupted() {
            return;
        }
        IS_IN_HANDLER.set(true);
        if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
            self.raised.get_or_init(|| error);
            self.stop.store(true, Ordering::Relaxed);
        }
        IS_IN_HANDLER.set(false);
        self.next_look.set(Instant::now() + SIGNAL_INTERVAL);
    }
}

impl SearchControl for Signals<'_> {
    fn proceed(&self) -> bool {
        self.look();
        self.limits.get().proceed()
    }

    fn is_interrupted(&self) -> bool {
        self.limits.get().is_interrupted()
    }

    fn time_left(&self) -> Option<Duration> {
        self.limits.get().time_left()
    }

    fn with_help(&self, help: HelperTask, own: &mut dyn FnMut()) {
        self.limits.get().with_help(help, own);
    }
}
