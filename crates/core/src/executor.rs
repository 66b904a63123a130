//! The threads that long work is spread over.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use parking_lot::Mutex;

use crate::{SearchControl, SearchLimits, Stopped};

/// Threads for long work.
///
/// ```
/// use tilewright_core::{Executor, ThreadExecutor};
///
/// let executor: &dyn Executor = &ThreadExecutor::new(2);
/// assert_eq!(executor.map(4, |number, _| Ok(number * number)).unwrap(), [0, 1, 4, 9]);
/// ```
pub trait Executor: Sync {
    /// How many threads may work at once.
    fn size(&self) -> usize;

    /// Whether the work has been called off. Its controls then say stop too.
    fn is_cancelled(&self) -> bool;

    /// Runs `work` on the calling thread once that may work, or not at all if it is cancelled first.
    fn work(&self, work: &mut dyn FnMut(&dyn SearchControl));
}

impl dyn Executor + '_ {
    /// Runs `work` on each number below `count`, and gives the results in that order.
    pub fn map<T: Send>(
        &self,
        count: usize,
        work: impl Fn(usize, &dyn SearchControl) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let (taken, results) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(count)));
        self.on_each_thread(count, &|control| {
            while control.proceed()
                && let index = taken.fetch_add(1, Ordering::Relaxed)
                && index < count
                && let Ok(result) = work(index, control)
            {
                results.lock().push((index, result));
            }
        });
        let mut results = results.into_inner();
        results.sort_by_key(|&(index, _)| index);
        let is_whole = results.len() == count;
        is_whole.then(|| results.into_iter().map(|(_, result)| result).collect()).ok_or(Stopped)
    }

    /// Runs `work` on up to `most` threads at once, the calling one among them.
    pub fn on_each_thread(&self, most: usize, work: &(dyn Fn(&dyn SearchControl) + Sync)) {
        let take_part = || self.work(&mut |control| work(control));
        thread::scope(|scope| {
            for _ in 1..self.size().min(most) {
                // The work gets done without a thread that the system refuses.
                let _ = thread::Builder::new().spawn_scoped(scope, take_part);
            }
            take_part();
        });
    }
}

/// An executor outside the server's pool.
#[derive(Clone, Copy)]
pub struct ThreadExecutor<'a> {
    /// How many threads to use.
    pub count: usize,
    /// Cancels the work once it is set.
    pub interrupt: Option<&'a AtomicBool>,
}

impl ThreadExecutor<'_> {
    /// One that nothing cancels.
    pub fn new(count: usize) -> Self {
        Self { count, interrupt: None }
    }
}

impl Executor for ThreadExecutor<'_> {
    fn size(&self) -> usize {
        self.count
    }

    fn is_cancelled(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    fn work(&self, work: &mut dyn FnMut(&dyn SearchControl)) {
        work(&SearchLimits { interrupt: self.interrupt, ..SearchLimits::default() });
    }
}
