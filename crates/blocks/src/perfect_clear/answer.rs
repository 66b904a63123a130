//! A question about perfect clears, and its answer as clients see it.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use tilewright_core::{Bounded, Budget, Invalid, NodeLimiter, SearchControl, Stopped};

use super::queue_pattern;
use crate::clear_search::{ClearLimits, ClearSearch, ClearStep};
use crate::grid::piece::PieceId;
use crate::notation::{Pages, WrittenQueue};
use crate::position::observation::Observation;
use crate::view::{Describer, PlacementView};
use crate::{Blocks, Query};

/// Worth about two seconds.
const DEFAULT_NODES: u64 = 10_000_000;
const DEFAULT_COUNT: u64 = 5;
const POLL_INTERVAL: u64 = 1_000;
const MOST_FAILURES_LISTED: usize = 100;

/// Which perfect clears to look for.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ClearTerms {
    /// Queues in place of `piece` and `queue`, such as `*p4` or `T,[SZO]p2`.
    pub pattern: Option<String>,
    /// The most solutions to list (default 5).
    #[cfg_attr(feature = "schema", schema(inline))]
    pub count: Option<Bounded<1, 100>>,
    /// The most rows to clear. The default is as many as the pieces can fill.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub rows: Option<Bounded<1, 60>>,
}

/// What was found of a position's perfect clears.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPerfectClears))]
pub struct PerfectClears {
    /// Those of the fewest rows first. No two put the same pieces in the same places. A pattern gives none.
    pub solutions: Vec<Solution>,
    /// False if there may be others, nearly always because the budget or a limit of the server's ended the search.
    pub complete: bool,
    /// For a pattern: how many queues it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub queues: Option<usize>,
    /// How many of them were found to have a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub solvable: Option<usize>,
    /// That as a share of them all, if the search is `complete`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub share: Option<f64>,
    /// The first 100 that have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub unsolvable: Option<Vec<Vec<String>>>,
    /// The field that the answer is for, top row first.
    pub field: Vec<String>,
    /// Placements tried.
    pub nodes: u64,
    /// Since the question was asked.
    pub elapsed_ms: f64,
}

/// Moves that leave the field empty.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksSolution))]
pub struct Solution {
    /// In order. A game takes each as it is.
    pub moves: Vec<PlannedMove>,
    /// A page for each move; null unless the field is 10 wide.
    #[cfg_attr(feature = "schema", schema(required))]
    pub fumen: Option<String>,
}

/// One move of a solution.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPlannedMove))]
pub struct PlannedMove {
    /// Where the piece goes, and how.
    #[serde(flatten)]
    pub placement: PlacementView,
    /// Whether hold is pressed before the `inputs`.
    pub use_hold: bool,
    /// The rows that it leaves, top first.
    pub field: Vec<String>,
}

/// A checked question about perfect clears.
///
/// ```
/// use std::time::Instant;
/// use tilewright_blocks::core::SearchLimits;
/// use tilewright_blocks::{Budget, ClearTerms, PerfectClearQuery, Query};
///
/// let position = Query::new("####....##/####...###/####..####/####...###", "T", "IOS");
/// let query = PerfectClearQuery::new(position, ClearTerms::default())?;
/// let found = query.answer(Budget::Default, Instant::now(), &SearchLimits::default());
/// assert_eq!(found.solutions[0].moves.len(), 3);
/// # Ok::<(), tilewright_blocks::Invalid>(())
/// ```
pub struct PerfectClearQuery {
    position: Blocks,
    queues: Option<Vec<Vec<PieceId>>>,
    limits: ClearLimits,
}

impl PerfectClearQuery {
    /// Refuses a position or a pattern that cannot be read.
    pub fn new(
        mut query: Query,
        ClearTerms { pattern, count, rows }: ClearTerms,
    ) -> Result<Self, Invalid> {
        let mut queues = None;
        if let Some(pattern) = pattern {
            if query.piece.is_some() || !query.queue.0.is_null() || count.is_some() {
                return Err(Invalid::request("pattern: it takes no `piece`, `queue` or `count`"));
            }
            let rules = query.rules.resolve().map_err(|why| why.within("rules"))?;
            queues =
                Some(queue_pattern::queues(&pattern, &rules).map_err(|why| why.within("pattern"))?);
            (query.piece, query.queue) =
                (Some(rules.pieces[0].name.to_string()), WrittenQueue("".into()));
        }
        let position = query.checked()?;
        if position.observation.incoming > 0 {
            return Err(Invalid::request(
                "incoming: no clear can be planned under rows whose holes are unknown",
            ));
        }
        let solutions =
            count.map_or(if queues.is_some() { 1 } else { DEFAULT_COUNT }, Bounded::get) as usize;
        let caps = [rows.map(Bounded::get), position.rule_set().goal_rows.map(Bounded::get)];
        let most_rows = caps.into_iter().flatten().min().map_or(usize::MAX, |rows| rows as usize);
        Ok(Self {
            position,
            queues,
            limits: ClearLimits { solutions, most_rows, most_pieces: usize::MAX },
        })
    }

    /// A [`Budget::Depth`] is the most pieces to place. Only `control` enforces a [`Budget::Time`].
    pub fn answer(
        &self,
        budget: Budget,
        since: Instant,
        control: &dyn SearchControl,
    ) -> PerfectClears {
        let (mut limiter, mut limits) = (NodeLimiter::new(control, POLL_INTERVAL), self.limits);
        match budget {
            Budget::Default => limiter.stop_at(DEFAULT_NODES),
            Budget::Nodes(nodes) => limiter.stop_at(nodes.get()),
            Budget::Depth(pieces) => limits.most_pieces = pieces.get() as usize,
            Budget::Time(_) => {}
        }
        let mut search = ClearSearch::new(self.position.rules(), &mut limiter, limits);
        let mut answer =
            PerfectClears { field: self.position.picture.lines(), ..PerfectClears::default() };
        let outcome = match &self.queues {
            Some(queues) => self.count_queues(queues, &mut search, &mut answer),
            None => {
                let outcome = search.run(&self.position.observation);
                // Each is described even after a stop, but the control may pause that.
                let found = search.solutions.iter().inspect(|_| _ = control.proceed());
                answer.solutions = found.map(|moves| self.describe(moves)).collect();
                outcome
            }
        };
        let elapsed_ms = since.elapsed().as_micros() as f64 / 1000.0;
        // The search fills every row under the stack's top, though an empty one could stay so.
        let has_gap = answer.field.iter().any(|row| row.bytes().all(|mark| mark == b'.'));
        let complete = outcome.is_ok() && !has_gap;
        PerfectClears {
            complete,
            share: answer.share.filter(|_| complete),
            nodes: limiter.stats.nodes,
            elapsed_ms,
            ..answer
        }
    }

    fn count_queues(
        &self,
        queues: &[Vec<PieceId>],
        search: &mut ClearSearch,
        answer: &mut PerfectClears,
    ) -> Result<(), Stopped> {
        let mut observation = self.position.observation.clone();
        let name = |&piece: &PieceId| self.position.rules().piece(piece).name.to_string();
        answer.queues = Some(queues.len());
        let (solvable, unsolvable) =
            (answer.solvable.insert(0), answer.unsolvable.insert(Vec::new()));
        for queue in queues {
            (observation.hand.piece, observation.hand.queue) =
                (queue[0], queue[1..].to_vec().into());
            search.run(&observation)?;
            if !search.solutions.is_empty() {
                *solvable += 1;
            } else if unsolvable.len() < MOST_FAILURES_LISTED {
                unsolvable.push(queue.iter().map(name).collect());
            }
        }
        answer.share = Some(*solvable as f64 / queues.len() as f64);
        Ok(())
    }

    fn describe(&self, solution: &[ClearStep]) -> Solution {
        let Observation { rules, streak, .. } = &self.position.observation;
        let (mut picture, mut streak) = (self.position.picture.clone(), *streak);
        let mut pages = Pages::new(rules.width);
        let moves = solution.iter().map(|&ClearStep { piece, placement, use_hold }| {
            let piece = rules.piece(piece);
            let (placement, clear) =
                Describer::one(rules, (&picture.field(), streak), piece, placement);
            pages.iter_mut().for_each(|pages| pages.add(&picture, piece, placement.cells));
            (picture, streak) = (picture.after(placement.cells, piece), streak.after(clear));
            PlannedMove { placement, use_hold, field: picture.lines() }
        });
        Solution { moves: moves.collect(), fumen: pages.map(|pages| pages.finish(&picture)) }
    }
}
