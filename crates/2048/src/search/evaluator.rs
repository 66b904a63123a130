//! What the search needs of a bot.

use tilewright_core::{NodeLimiter, SearchStats, Stopped};

use super::{Grid, Odds, Selectivity, Spawned};

const DEFAULT_MS: u64 = 2;

/// Scores boards straight after a slide. A board with no move is worth 0, and no score is less.
pub trait Evaluator<G: Grid>: Sized + Sync {
    const SELECTIVITY: Selectivity = Selectivity::NONE;

    /// As [`Grid::nodes_per_ms`], for an evaluator that is much slower or faster than most.
    fn nodes_per_ms(&self, grid: &G) -> u64 {
        grid.nodes_per_ms()
    }

    /// The budget of a search that is given none.
    fn default_nodes(&self, grid: &G) -> u64 {
        DEFAULT_MS * self.nodes_per_ms(grid)
    }

    fn score(&self, grid: &G) -> f64;

    /// The score of a board that no search can improve on.
    #[inline(always)]
    fn exact(&self, _: &G) -> Option<f64> {
        None
    }

    /// Prepares to score the moves that follow each spawn on one board. Those boards differ by a
    /// single tile, so an evaluator may have work that it can do once for them all.
    #[inline(always)]
    fn expander(&self, _before_spawn: &G) -> impl Expander<G> {
        OneByOne(self)
    }

    /// The mean, over spawns, of the best reply's score: where a search spends most of its time.
    /// With no branch between a cell's two spawns, the processor overlaps their lookups.
    #[inline(never)]
    fn last_ply(&self, after: &G, odds: Odds, limiter: &mut NodeLimiter) -> Result<f64, Stopped> {
        let expander = self.expander(after);
        let (mut sum, mut cells) = (0.0, 0_u32);
        for [two, four] in after.after_spawns() {
            limiter.check()?;
            sum += odds[0] * expander.counted_best_reply(&two, limiter)
                + odds[1] * expander.counted_best_reply(&four, limiter);
            cells += 1;
        }
        Ok(sum / f64::from(cells))
    }
}

/// The four moves of a position, in the order of [`crate::Direction::ALL`].
pub struct Replies<G> {
    pub boards: [G; 4],
    /// Negative for an illegal move, whose board means nothing.
    pub scores: [f64; 4],
}

impl<G> Replies<G> {
    #[inline(always)]
    pub fn legal_count(&self) -> u64 {
        self.scores.iter().map(|&score| u64::from(score >= 0.0)).sum()
    }
}

pub trait Expander<G> {
    fn replies(&self, spawned: &Spawned<G>) -> Replies<G>;

    /// The best score, or 0 with no move; and how many moves were scored.
    #[inline(always)]
    fn best_reply(&self, spawned: &Spawned<G>) -> (f64, u64) {
        let replies = self.replies(spawned);
        (replies.scores.into_iter().fold(0.0, greater), replies.legal_count())
    }

    #[inline(always)]
    fn counted_best_reply(&self, spawned: &Spawned<G>, limiter: &mut NodeLimiter) -> f64 {
        let (best, nodes) = self.best_reply(spawned);
        limiter.stats += SearchStats { nodes, expanded: 1 };
        best
    }
}

struct OneByOne<'a, E>(&'a E);

impl<G: Grid, E: Evaluator<G>> Expander<G> for OneByOne<'_, E> {
    #[inline(always)]
    fn replies(&self, spawned: &Spawned<G>) -> Replies<G> {
        let mut replies = Replies { boards: [spawned.grid; 4], scores: [-1.0; 4] };
        for (way, after) in spawned.grid.after_moves().iter().enumerate() {
            if let Some(after) = after {
                (replies.boards[way], replies.scores[way]) = (*after, self.0.score(after));
            }
        }
        replies
    }
}

/// One instruction, where `f64::max` spends several on NaNs that never occur here.
#[inline(always)]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
