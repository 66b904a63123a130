//! Which task runs first.

use std::time::{Duration, Instant};

/// A task drops a level after this much work, and again each time that its work quadruples.
const FIRST_SLICE: Duration = Duration::from_millis(1);
/// Within a level, tasks go in order of arrival, unless a deadline is nearer than this.
const URGENT_WITHIN: Duration = Duration::from_millis(100);

/// A task's priority, and what ends it.
#[derive(Clone, Copy, Debug)]
pub enum TaskKind {
    /// A client is waiting, so the clock on the wall counts.
    Query { deadline: Instant },
    /// Runs only when no query wants the worker. Time spent waiting does not count, so a busy
    /// server makes its bots slower but no weaker.
    SelfPlay { work_limit: Duration },
    /// Runs only when nothing else wants the worker. Jobs take turns.
    Job { search_time: Duration },
}

/// The least goes first. Fields compare in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    priority: u8,
    level: u32,
    due: Instant,
    arrival: u64,
}

impl Rank {
    pub fn new(kind: TaskKind, arrival: u64) -> Self {
        let in_order = Instant::now() + URGENT_WITHIN;
        let (priority, due) = match kind {
            TaskKind::Query { deadline } => (1, deadline.min(in_order)),
            TaskKind::SelfPlay { .. } => (2, in_order),
            TaskKind::Job { .. } => (3, in_order),
        };
        Self { priority, level: 0, due, arrival }
    }

    /// Behind the others of its priority that are waiting now.
    pub fn requeued(self) -> Self {
        Self { due: Instant::now() + URGENT_WITHIN, ..self }
    }

    /// Ahead of every task that still has time.
    pub fn overdue(self) -> Self {
        Self { priority: 0, ..self }
    }

    /// Behind every task, since a helper only takes a worker that would be idle.
    pub fn for_helper(self, arrival: u64) -> Self {
        Self { priority: u8::MAX, arrival, ..self }
    }

    pub fn is_helper(self) -> bool {
        self.priority == u8::MAX
    }

    pub fn after(self, work: Duration) -> Self {
        let slices = work.as_micros() / FIRST_SLICE.as_micros();
        Self { level: slices.checked_ilog2().map_or(0, |doublings| doublings / 2 + 1), ..self }
    }
}
