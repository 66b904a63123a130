//! A network as the evaluation of a search.

use tilewright_core::{NodeLimiter, SearchStats, Stopped};

use super::logistic::logistic;
use super::network::Network;
use super::relative::ranked;
use super::slides::Slides;
use super::{selectivity, sum_cache};
use crate::Board;
use crate::book::BookLookup;
use crate::search::{Embedded, Evaluator, Expander, Grid, Odds, Replies, Selectivity, Spawned};
use crate::shape::Shape;

const MAX_SPAWNS: usize = 2 * 16;
const NODES_PER_MS: u64 = 20_000;

impl Network {
    /// Most boards of 4×4 are safe and take a small share of it. Smaller boards seldom are.
    fn default_budget(&self) -> u64 {
        if self.shape == Shape::STANDARD { 120_000 } else { 40_000 }
    }
}

impl Evaluator<Embedded> for Network {
    const SELECTIVITY: Selectivity = selectivity::BY_RISK;

    fn nodes_per_ms(&self, _: &Embedded) -> u64 {
        NODES_PER_MS
    }

    fn default_nodes(&self, _: &Embedded) -> u64 {
        self.default_budget()
    }

    fn score(&self, after: &Embedded) -> f64 {
        self.value(after.board)
    }

    #[inline(always)]
    fn expander(&self, _: &Embedded) -> impl Expander<Embedded> {
        self
    }

    /// Scores all the replies as one batch.
    #[inline(never)]
    fn last_ply(
        &self,
        after: &Embedded,
        odds: Odds,
        limiter: &mut NodeLimiter,
    ) -> Result<f64, Stopped> {
        limiter.check()?;
        let mut slides = Slides::<{ 4 * MAX_SPAWNS }>::new();
        let mut spawns = 0;
        for [two, four] in after.after_spawns() {
            slides.add(self.shape, two.grid.board, spawns);
            slides.add(self.shape, four.grid.board, spawns + 1);
            spawns += 2;
        }
        let mut best = [i32::MIN; MAX_SPAWNS];
        sum_cache::sums::<{ 4 * MAX_SPAWNS }>(
            self,
            slides.boards(),
            #[inline(always)]
            |number, sum| {
                let best = &mut best[slides.owner(number)];
                *best = sum.max(*best);
            },
        );
        limiter.stats +=
            SearchStats { nodes: slides.boards().len() as u64, expanded: spawns as u64 };
        let value = |sum| if sum == i32::MIN { 0.0 } else { logistic(sum).into() };
        let cells = best[..spawns].as_chunks().0;
        let sum = cells
            .iter()
            .fold(0.0, |sum, &[two, four]| sum + (odds[0] * value(two) + odds[1] * value(four)));
        Ok(sum / cells.len() as f64)
    }
}

impl Expander<Embedded> for &Network {
    #[inline(always)]
    fn replies(&self, spawned: &Spawned<Embedded>) -> Replies<Embedded> {
        let mut slides = Slides::<4>::new();
        slides.add(self.shape, spawned.grid.board, 0);
        let mut replies = Replies { boards: [spawned.grid; 4], scores: [-1.0; 4] };
        sum_cache::sums::<4>(
            self,
            slides.boards(),
            #[inline(always)]
            |number, sum| {
                let way = slides.way(number);
                (replies.boards[way].board, replies.scores[way]) =
                    (slides.boards()[number], logistic(sum).into());
            },
        );
        replies
    }
}

/// For boards whose tiles no bitboard can stand for.
impl Evaluator<Board> for Network {
    const SELECTIVITY: Selectivity = selectivity::BY_RISK;

    fn default_nodes(&self, _: &Board) -> u64 {
        self.default_budget()
    }

    fn score(&self, after: &Board) -> f64 {
        self.value(self.shape.embed(&ranked(after)).expect("a rank fits four bits"))
    }
}

/// The book where it knows a board, and the network elsewhere.
pub struct WithBook<'a> {
    pub network: &'a Network,
    pub lookup: BookLookup<'a>,
}

impl Evaluator<Embedded> for WithBook<'_> {
    const SELECTIVITY: Selectivity = selectivity::BESIDE_BOOK;

    fn nodes_per_ms(&self, _: &Embedded) -> u64 {
        NODES_PER_MS
    }

    fn default_nodes(&self, _: &Embedded) -> u64 {
        self.network.default_budget()
    }

    fn score(&self, after: &Embedded) -> f64 {
        self.exact(after).unwrap_or_else(|| self.lookup.estimate(self.network.value(after.board)))
    }

    fn exact(&self, after: &Embedded) -> Option<f64> {
        self.lookup.value(after.board, || self.network.value(after.board))
    }
}
