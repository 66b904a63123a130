//! Counts a search's work, and decides how deep it goes and when it stops.

use std::ops::AddAssign;

use crate::{Budget, Depth, SearchControl};

/// The work of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchStats {
    /// Positions scored.
    pub nodes: u64,
    /// Positions whose moves were generated.
    pub expanded: u64,
}

impl AddAssign for SearchStats {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.expanded += other.expanded;
    }
}

/// The depth in hand was abandoned.
#[derive(Debug, thiserror::Error)]
#[error("the work was stopped before its end")]
pub struct Stopped;

/// The last depth that a search finished.
pub struct SearchResult<T> {
    /// What it found at that depth.
    pub result: T,
    /// From 1.
    pub depth: u8,
    /// False if the search was stopped before its own budget was spent.
    pub complete: bool,
    /// The work done, over all depths.
    pub stats: SearchStats,
}

impl<T> SearchResult<T> {
    /// The same search, with its result in another form.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> SearchResult<U> {
        let Self { result, depth, complete, stats } = self;
        SearchResult { result: change(result), depth, complete, stats }
    }
}

/// Is shown each depth that a search finishes, as a result that is not complete.
pub type OnDepth<'a, T> = Option<&'a dyn Fn(SearchResult<T>)>;

/// Counts a search's nodes, and stops it when its budget or its control says to.
///
/// ```
/// use tilewright_core::{Budget, Depth, NodeLimiter, SearchLimits, Stopped};
///
/// // Counts the leaves of a tree in which every position has two moves.
/// fn leaves(limiter: &mut NodeLimiter, depth: u8) -> Result<u64, Stopped> {
///     if depth == 0 {
///         limiter.stats.nodes += 1;
///         return limiter.check().map(|()| 1);
///     }
///     Ok(leaves(limiter, depth - 1)? + leaves(limiter, depth - 1)?)
/// }
///
/// let control = SearchLimits::default();
/// let mut limiter = NodeLimiter::new(&control, 1_000);
/// let first = leaves(&mut limiter, 1)?;
/// let budget = Budget::Depth(Depth::of::<3>());
/// let found = limiter.deepen(budget, first, None, |limiter, depth, _| leaves(limiter, depth));
/// assert_eq!((found.result, found.depth, found.stats.nodes), (8, 3, 2 + 4 + 8));
/// # Ok::<(), Stopped>(())
/// ```
pub struct NodeLimiter<'a> {
    /// The search adds its work here.
    pub stats: SearchStats,
    /// What is polled.
    pub control: &'a dyn SearchControl,
    /// In nodes.
    pub poll_interval: u64,
    /// How much of a `nodes` budget the search now thinks worth spending, at most 1.
    pub share: f64,
    next_poll: u64,
    node_cap: u64,
    was_stopped: bool,
}

impl<'a> NodeLimiter<'a> {
    /// A limiter that consults `control` after every `poll_interval` nodes.
    #[inline]
    pub fn new(control: &'a dyn SearchControl, poll_interval: u64) -> Self {
        Self {
            stats: SearchStats::default(),
            control,
            poll_interval,
            share: 1.0,
            next_poll: u64::MAX,
            node_cap: u64::MAX,
            was_stopped: false,
        }
    }

    /// Makes every poll say stop once that many nodes have been counted.
    pub fn stop_at(&mut self, nodes: u64) {
        self.node_cap = nodes;
    }

    /// Polls if that is due. It is cheap enough for an inner loop.
    #[inline]
    pub fn check(&mut self) -> Result<(), Stopped> {
        if self.stats.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// Asks now whether to go on.
    #[cold]
    pub fn poll(&mut self) -> Result<(), Stopped> {
        if self.stats.nodes >= self.node_cap {
            return Err(Stopped);
        }
        self.next_poll = (self.stats.nodes + self.poll_interval).min(self.node_cap);
        self.was_stopped = !self.control.proceed();
        if self.was_stopped { Err(Stopped) } else { Ok(()) }
    }

    /// Tells `on_depth` of a depth that has just been finished.
    pub fn show<T: Clone>(&self, on_depth: OnDepth<T>, depth: u8, result: &T) {
        if let Some(show) = on_depth {
            show(SearchResult {
                result: result.clone(),
                depth,
                complete: false,
                stats: self.stats,
            });
        }
    }

    /// Searches to depth 2, 3 and so on until the budget is spent. `first` is the result at depth
    /// 1, whose work is in the stats already; `search` is told what the depth before it cost.
    ///
    /// The caller replaces [`Budget::Default`], and the control keeps the time.
    pub fn deepen<T: Clone>(
        mut self,
        budget: Budget,
        first: T,
        on_depth: OnDepth<T>,
        mut search: impl FnMut(&mut Self, u8, u64) -> Result<T, Stopped>,
    ) -> SearchResult<T> {
        let (last_depth, nodes) = match budget {
            Budget::Depth(depth) => (depth.get(), None),
            Budget::Nodes(nodes) => (Depth::MAX, Some(nodes.get())),
            Budget::Time(_) | Budget::Default => (Depth::MAX, None),
        };
        self.node_cap = nodes.map_or(u64::MAX, |nodes| 2 * nodes);
        let (mut result, mut depth) = (first, 1);
        let (mut earlier_cost, mut cost) = (0_u64, self.stats.nodes);
        self.show(on_depth, depth, &result);

        // A depth that scored nothing has seen every line end, so deeper ones would repeat it.
        while u64::from(depth) < last_depth && cost > 0 {
            let spent = self.stats.nodes;
            // Costs rise in steps, so aim past the budget to land near it on average.
            let growth = (cost as f64 / earlier_cost.max(1) as f64).clamp(1.0, 8.0);
            let forecast = spent as f64 + cost as f64 * growth;
            if nodes.is_some_and(|nodes| forecast > 1.5 * self.share * nodes as f64) {
                break;
            }
            let Ok(deeper) = self.poll().and_then(|()| search(&mut self, depth + 1, cost)) else {
                break;
            };
            (result, depth) = (deeper, depth + 1);
            (earlier_cost, cost) = (cost, self.stats.nodes - spent);
            self.show(on_depth, depth, &result);
        }
        if let (Budget::Depth(asked), 0) = (budget, cost) {
            depth = asked.get() as u8;
        }
        let complete =
            !self.was_stopped || (budget.time().is_some() && !self.control.is_interrupted());
        SearchResult { result, depth, complete, stats: self.stats }
    }
}
