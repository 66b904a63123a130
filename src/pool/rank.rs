//! Which task runs first.

use std::time::{Duration, Instant};

/// A task drops a level after this much work, and again each time that its work quadruples.
const FIRST_SLICE: Duration = Duration::from_millis(1);
/// Within a level, tasks go in order of arrival, unless a deadline is nearer than this.
const URGENT_WITHIN: Duration = Duration::from_millis(100);

/// A job that has waited for a worker this long is promoted for one turn, so that it cannot starve.
pub const LONGEST_JOB_WAIT: Duration = Duration::from_millis(35);
/// A promoted job goes ahead of the queries that have had this much work.
const QUICK_WORK: Duration = Duration::from_millis(4);

const OVERDUE: u8 = 0;
const QUERY: u8 = 1;
const SELF_PLAY: u8 = 2;
const JOB: u8 = 3;
const HELPER: u8 = 4;

/// A task's priority, and what ends it. A `penalty` is work that it is ranked as having had already.
#[derive(Clone, Copy, Debug)]
pub enum TaskKind {
    /// A client is waiting, so the clock on the wall counts.
    Query { deadline: Instant, penalty: Duration },
    /// Runs only when no query wants the worker. Time spent waiting does not count, so a busy
    /// server makes its bots slower but no weaker.
    SelfPlay { work_limit: Duration, penalty: Duration },
    /// Jobs take turns on what the others leave, and on a small share that they cannot take.
    Job { search_time: Duration },
}

/// The least goes first. Fields compare in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    priority: u8,
    level: u32,
    due: Instant,
    arrival: u64,
    penalty: Duration,
}

impl Rank {
    pub fn new(kind: TaskKind, arrival: u64) -> Self {
        let in_order = Instant::now() + URGENT_WITHIN;
        let (priority, due, penalty) = match kind {
            TaskKind::Query { deadline, penalty } => (QUERY, deadline.min(in_order), penalty),
            TaskKind::SelfPlay { penalty, .. } => (SELF_PLAY, in_order, penalty),
            TaskKind::Job { .. } => (JOB, in_order, Duration::ZERO),
        };
        Self { priority, level: 0, due, arrival, penalty }.after(Duration::ZERO)
    }

    /// Behind the other jobs that are waiting now.
    pub fn requeued(self) -> Self {
        Self { priority: JOB, level: 0, due: Instant::now() + URGENT_WITHIN, ..self }
    }

    /// The rank of a job that has waited too long; nothing for any other task.
    pub fn promoted(self) -> Option<Self> {
        let ahead = Self { priority: QUERY, due: self.due - URGENT_WITHIN, ..self };
        (self.priority == JOB).then(|| ahead.after(QUICK_WORK))
    }

    /// Ahead of every task that still has time.
    pub fn overdue(self) -> Self {
        Self { priority: OVERDUE, ..self }.after(Duration::ZERO)
    }

    /// Behind every task, since a helper only takes a worker that would be idle.
    pub fn for_helper(self, arrival: u64) -> Self {
        Self { priority: HELPER, arrival, ..self }
    }

    pub fn is_helper(self) -> bool {
        self.priority == HELPER
    }

    pub fn after(self, work: Duration) -> Self {
        let slices = (self.penalty + work).as_micros() / FIRST_SLICE.as_micros();
        let level = slices.checked_ilog2().map_or(0, |doublings| doublings / 2 + 1);
        // Being overdue earns only the first slice.
        let priority = if level > 0 { self.priority.max(QUERY) } else { self.priority };
        Self { priority, level, ..self }
    }
}
