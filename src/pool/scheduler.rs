//! Hands the workers to waiting tasks, and keeps threads to run them on.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::rank::{LONGEST_JOB_WAIT, Rank, TaskKind};

/// A thread with nothing to do for this long ends, and frees its transposition table.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// So does at once any idle thread beyond this many.
const IDLE_THREADS_PER_WORKER: usize = 2;
pub const SEARCH_NICENESS: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    pub running: usize,
    pub waiting: usize,
    /// Workers lent to a long search, which any other search can have.
    pub helping: usize,
}

/// Reaches a task, or all the threads of a job, from outside.
#[derive(Default)]
pub struct Signal {
    cancelled: AtomicBool,
    wake: Condvar,
}

impl Signal {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Takes the queue so that a task cannot fall asleep between its check and this call.
    fn cancel(&self, _: &mut Queue) {
        self.cancelled.store(true, Ordering::Relaxed);
        self.wake.notify_all();
    }
}

/// Gives whether it still holds its worker.
type Work = Box<dyn FnOnce(Rank, Arc<Signal>) -> bool + Send>;

struct Task {
    rank: Rank,
    signal: Arc<Signal>,
    work: Work,
}

enum Waiter {
    Fresh(Task),
    Paused(Arc<Signal>),
}

#[derive(Default)]
struct Queue {
    running: usize,
    /// Running or paused.
    helpers: usize,
    waiting: BTreeMap<Rank, Waiter>,
    /// Tasks that have a worker, and that a thread is about to pick up.
    ready: VecDeque<Task>,
    idle_threads: usize,
    /// Whether one of them holds the queue, and so will take a task without being woken.
    has_taker: bool,
    arrivals: u64,
}

impl Queue {
    /// A paused task is left in place, since not finding itself there would tell it to go on.
    fn take_unstarted(&mut self, rank: Rank) -> Option<Task> {
        match self.waiting.remove(&rank)? {
            Waiter::Fresh(task) => Some(task),
            paused @ Waiter::Paused(_) => {
                self.waiting.insert(rank, paused);
                None
            }
        }
    }
}

pub struct Scheduler {
    workers: usize,
    queue: Mutex<Queue>,
    work_is_ready: Condvar,
}

/// Cancels its task when dropped.
pub struct Submission<'a> {
    scheduler: &'a Scheduler,
    rank: Rank,
    signal: Arc<Signal>,
}

impl Submission<'_> {
    /// Moves a task that has not started by its deadline to the front, to give what answer it can.
    pub fn hurry(&mut self) {
        let mut queue = self.scheduler.queue.lock();
        if let Some(task) = queue.take_unstarted(self.rank) {
            self.rank = self.rank.overdue();
            queue.waiting.insert(self.rank, Waiter::Fresh(Task { rank: self.rank, ..task }));
        }
    }
}

impl Drop for Submission<'_> {
    fn drop(&mut self) {
        let mut queue = self.scheduler.queue.lock();
        queue.take_unstarted(self.rank);
        self.signal.cancel(&mut queue);
    }
}

/// Cancels a task's helpers when dropped, even by a panic.
pub struct HelperSet<'a> {
    scheduler: &'a Scheduler,
    /// Each has been given a worker, which it must hand to [`Scheduler::release`].
    pub helpers: Vec<(Rank, Arc<Signal>)>,
}

impl Drop for HelperSet<'_> {
    fn drop(&mut self) {
        let mut queue = self.scheduler.queue.lock();
        self.helpers.iter().for_each(|(_, signal)| signal.cancel(&mut queue));
    }
}

impl Scheduler {
    pub fn new(workers: usize) -> Arc<Self> {
        Arc::new(Self { workers, queue: Mutex::default(), work_is_ready: Condvar::new() })
    }

    pub fn load(&self) -> Load {
        let queue = self.queue.lock();
        let paused_helpers = queue.waiting.keys().rev().take_while(|rank| rank.is_helper()).count();
        // One that was cancelled while paused is counted for a moment longer.
        let helping = (queue.helpers - paused_helpers).min(queue.running);
        Load {
            running: queue.running - helping,
            waiting: queue.waiting.len() - paused_helpers,
            helping,
        }
    }

    pub fn submit(
        self: &Arc<Self>,
        kind: TaskKind,
        work: impl FnOnce(Rank, Arc<Signal>) -> bool + Send + 'static,
    ) -> Submission<'_> {
        let (signal, work) = (Arc::<Signal>::default(), Box::new(work));
        let mut queue = self.queue.lock();
        queue.arrivals += 1;
        let rank = Rank::new(kind, queue.arrivals);
        queue.waiting.insert(rank, Waiter::Fresh(Task { rank, signal: signal.clone(), work }));
        self.dispatch(&mut queue);
        Submission { scheduler: self, rank, signal }
    }

    /// Claims every idle worker to help the task of this rank.
    pub fn claim_helpers(&self, rank: Rank) -> HelperSet<'_> {
        let mut queue = self.queue.lock();
        let helpers = (queue.running..self.workers).map(|_| {
            queue.running += 1;
            queue.helpers += 1;
            queue.arrivals += 1;
            (rank.for_helper(queue.arrivals), Arc::default())
        });
        HelperSet { scheduler: self, helpers: helpers.collect() }
    }

    /// Ends a helper.
    pub fn release(self: &Arc<Self>, has_worker: bool) {
        let mut queue = self.queue.lock();
        queue.helpers -= 1;
        queue.running -= usize::from(has_worker);
        self.dispatch(&mut queue);
    }

    /// Lends a running task's worker to any task of a better rank, and waits to get one back.
    /// Gives its rank from then on, or nothing if it was cancelled or reached its deadline first, and so has no worker.
    pub fn give_way(
        self: &Arc<Self>,
        rank: Rank,
        signal: &Arc<Signal>,
        deadline: Option<Instant>,
    ) -> Option<Rank> {
        let mut queue = self.queue.lock();
        if queue.waiting.first_key_value().is_none_or(|(first, _)| *first > rank) {
            return Some(rank);
        }
        queue.running -= 1;
        self.wait_for_worker(queue, rank, signal, deadline)
    }

    /// Waits for a worker for the calling thread, which must hand it to [`Scheduler::return_worker`].
    /// Gives its rank, or nothing if it was cancelled first.
    pub fn claim_worker(self: &Arc<Self>, kind: TaskKind, signal: &Arc<Signal>) -> Option<Rank> {
        let mut queue = self.queue.lock();
        queue.arrivals += 1;
        let rank = Rank::new(kind, queue.arrivals);
        (!signal.is_cancelled()).then(|| self.wait_for_worker(queue, rank, signal, None))?
    }

    /// Waits for a worker for a task that has lost its own.
    pub fn reclaim_worker(self: &Arc<Self>, rank: Rank, signal: &Arc<Signal>) -> Option<Rank> {
        self.wait_for_worker(self.queue.lock(), rank, signal, None)
    }

    pub fn return_worker(self: &Arc<Self>) {
        let mut queue = self.queue.lock();
        queue.running -= 1;
        self.dispatch(&mut queue);
    }

    pub fn cancel(&self, signal: &Signal) {
        signal.cancel(&mut self.queue.lock());
    }

    fn wait_for_worker(
        self: &Arc<Self>,
        mut queue: MutexGuard<Queue>,
        mut rank: Rank,
        signal: &Arc<Signal>,
        deadline: Option<Instant>,
    ) -> Option<Rank> {
        queue.waiting.insert(rank, Waiter::Paused(signal.clone()));
        self.dispatch(&mut queue);
        let mut promotion = rank.promoted().map(|rank| (rank, Instant::now() + LONGEST_JOB_WAIT));
        while queue.waiting.contains_key(&rank) {
            let now = Instant::now();
            if signal.is_cancelled() || deadline.is_some_and(|deadline| deadline <= now) {
                queue.waiting.remove(&rank);
                return None;
            }
            if let Some((promoted, _)) = promotion.take_if(|(_, due)| *due <= now) {
                queue.waiting.remove(&std::mem::replace(&mut rank, promoted));
                queue.waiting.insert(rank, Waiter::Paused(signal.clone()));
            }
            match deadline.or(promotion.map(|(_, due)| due)) {
                Some(until) => _ = signal.wake.wait_until(&mut queue, until),
                None => signal.wake.wait(&mut queue),
            }
        }
        Some(rank)
    }

    fn dispatch(self: &Arc<Self>, queue: &mut Queue) {
        while queue.running < self.workers
            && let Some((_, waiter)) = queue.waiting.pop_first()
        {
            match waiter {
                Waiter::Paused(signal) => _ = signal.wake.notify_all(),
                Waiter::Fresh(task) => {
                    if queue.idle_threads == queue.ready.len() && !self.add_thread(queue) {
                        continue;
                    }
                    queue.ready.push_back(task);
                    if !std::mem::take(&mut queue.has_taker) {
                        self.work_is_ready.notify_one();
                    }
                }
            }
            queue.running += 1;
        }
    }

    fn add_thread(self: &Arc<Self>, queue: &mut Queue) -> bool {
        let scheduler = self.clone();
        let started = thread::Builder::new().name("search".into()).spawn(move || scheduler.serve());
        queue.idle_threads += usize::from(started.is_ok());
        started.inspect_err(|error| tracing::error!(%error, "cannot start a search thread")).is_ok()
    }

    fn serve(self: Arc<Self>) {
        lower_thread_priority(SEARCH_NICENESS);
        let mut queue = self.queue.lock();
        loop {
            if let Some(Task { rank, signal, work }) = queue.ready.pop_front() {
                queue.idle_threads -= 1;
                let has_worker = MutexGuard::unlocked(&mut queue, || work(rank, signal));
                queue.idle_threads += 1;
                queue.running -= usize::from(has_worker);
                queue.has_taker = true;
                self.dispatch(&mut queue);
                queue.has_taker = false;
            } else if queue.idle_threads > IDLE_THREADS_PER_WORKER * self.workers
                || (self.work_is_ready.wait_for(&mut queue, IDLE_TIMEOUT).timed_out()
                    && queue.ready.is_empty())
            {
                queue.idle_threads -= 1;
                return;
            }
        }
    }
}

/// Lets probes and moves take a core from a search at once. Only Linux has a niceness per thread.
pub fn lower_thread_priority(niceness: i32) {
    #[cfg(not(target_os = "linux"))]
    let _ = niceness;
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{getpid, getpriority_process, setpriority_process};
        // Counted from the main thread, since a new thread inherits from the one that made it.
        // If the system refuses, searches merely compete on equal terms.
        let _ = getpriority_process(Some(getpid()))
            .and_then(|main| setpriority_process(Some(rustix::thread::gettid()), main + niceness));
    }
}
