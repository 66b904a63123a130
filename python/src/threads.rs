//! The threads that a batch spreads its work over.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::{mem, process, thread};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use tilewright_core::{Bounded, Invalid, SearchControl, SearchLimits};

use crate::convert::refused;
use crate::interrupt::{SIGNAL_INTERVAL, interruptible};

pub type ThreadCount = Bounded<1, 1024>;

/// The calling thread, and a pool that is started when there is first enough work for it.
pub struct Threads {
    count: usize,
    pool: Option<Pool>,
}

struct Pool {
    threads: Option<ThreadPool>,
    /// A process that is forked from this one has none of the threads.
    process: u32,
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Stopping them takes locks, which in a forked process may never be released.
        if self.process != process::id() {
            mem::forget(self.threads.take());
        }
    }
}

impl Clone for Threads {
    fn clone(&self) -> Self {
        Self { count: self.count, pool: None }
    }
}

impl Threads {
    /// The default is one for each core.
    pub fn new(count: Option<ThreadCount>) -> Self {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        Self { count: count.map_or_else(cores, |count| count.get() as usize), pool: None }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn pool(&mut self) -> PyResult<&ThreadPool> {
        if self.pool.as_ref().is_none_or(|pool| pool.process != process::id()) {
            let threads = ThreadPoolBuilder::new().num_threads(self.count - 1).build();
            let threads = threads.map_err(|error| PyOSError::new_err(error.to_string()))?;
            self.pool = Some(Pool { threads: Some(threads), process: process::id() });
        }
        Ok(self.pool.as_ref().and_then(|pool| pool.threads.as_ref()).expect("it was just started"))
    }

    /// Does every task, without the GIL. After Ctrl-C the controls say stop, but no task is skipped,
    /// so one that changes games can finish. After a refusal, the tasks not yet begun are.
    pub fn run<Task: Send>(
        &mut self,
        py: Python,
        tasks: Vec<Task>,
        work: impl Fn(Task, &dyn SearchControl) -> Result<(), Invalid> + Sync,
    ) -> PyResult<()> {
        let helpers = self.count.min(tasks.len()).saturating_sub(1);
        let pool = if helpers > 0 { Some(self.pool()?) } else { None };
        let (tasks, refusal) = (Mutex::new(tasks.into_iter()), OnceLock::new());
        let next = || tasks.lock().ok()?.next().filter(|_| refusal.get().is_none());
        let take_part = &|control: &dyn SearchControl| {
            while let Some(task) = next() {
                if let Err(why) = work(task, control) {
                    refusal.get_or_init(|| why);
                }
            }
        };
        interruptible(py, |signals| {
            let Some(pool) = pool else {
                take_part(signals);
                return Ok(());
            };
            let limits = SearchLimits { interrupt: Some(signals.stop), ..SearchLimits::default() };
            pool.in_place_scope(|scope| {
                let (at_work, all_done) = mpsc::channel::<()>();
                for at_work in vec![at_work; helpers] {
                    scope.spawn(move |_| {
                        take_part(&limits);
                        drop(at_work);
                    });
                }
                take_part(signals);
                // Only this thread hears signals, and another's last search may be long.
                while all_done.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    signals.look();
                }
            });
            Ok(())
        })?;
        refusal.into_inner().map_or(Ok(()), |why| Err(refused(why)))
    }
}
