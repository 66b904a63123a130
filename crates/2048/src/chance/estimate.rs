//! Turns the built-in model's values on 4×4 into chances of making a tile.
//!
//! A value looks a few hundred moves ahead, and is that of a weaker player than the default bot.
//! So a chance has three parts: the exact risk of the next few moves, a fitted curve of what else
//! the value shows, and the usual risk of each stage that is still to come.

use super::hazard::{KNOTS, MOST_LARGE_TILES, Phase, Terms};
use super::lookahead::risks;
use crate::board::tile_value;
use crate::book::Book;
use crate::learning::{least_searched, scaled_to_fit};
use crate::search::{MoveValues, best_value};
use crate::shape::Shape;
use crate::{Board, Rules, Target};

/// A stage is the making of one more tile of this size, and such tiles are large.
const STAGE: u64 = 512;
/// In the sum of the tiles.
const NEAR: u64 = 32;

/// A move that is less likely than this to get through the next few is in danger.
const SAFE: f64 = 0.98;
/// Rounding hides the last bits of `exp` and `ln`, which differ between platforms.
const PRECISION: f64 = 1e6;

/// What is known of a position before any search.
pub struct Estimator {
    phase: Phase,
    stages: Terms,
    risks: MoveValues,
}

impl Estimator {
    /// For a 4×4 board under the standard odds, on which the target is neither made nor too large.
    pub fn new(board: &Board, target: Target) -> Self {
        let (sum, target) = (board.tile_sum(), target.tile());
        let sum_from = |least| -> u64 {
            board.exponents().iter().copied().map(tile_value).filter(|&tile| tile >= least).sum()
        };
        let large_tiles = |stage: u64| (stage.count_ones() as usize).min(MOST_LARGE_TILES);
        let (stage, mut stages) = (sum_from(STAGE) / STAGE, Terms::default());
        let mut next_stage = stage + 1;
        let phase = if let Some(goal) = book_goal(board) {
            stages.after_book[(goal / 128).ilog2() as usize] = 1.0;
            next_stage = next_stage.max((sum_from(goal) + goal) / STAGE);
            Phase::InBook
        } else {
            let left = target.min(next_stage * STAGE).saturating_sub(sum);
            stages.this_stage[large_tiles(stage)] = left as f64 / STAGE as f64;
            match large_tiles(stage) {
                _ if sum + NEAR >= target => Phase::NearTarget,
                0..=1 => Phase::Early,
                2..=3 => Phase::Middle,
                _ => Phase::Late,
            }
        };
        (next_stage..target / STAGE)
            .for_each(|later| stages.later_stages[large_tiles(later)] += 1.0);
        // The book's values count the next few moves exactly already.
        let risks = match phase {
            Phase::InBook => [Some(0.0); 4],
            _ => risks(board, Rules::STANDARD.odds()),
        };
        Self { phase, stages, risks }
    }

    /// A move's chance of getting through the next few, and the terms of its hazard after them.
    pub fn terms(&self, way: usize, values: &MoveValues) -> (f64, Terms) {
        let value = values[way].unwrap_or(0.0);
        let survival = 1.0 - self.risks[way].unwrap_or(1.0);
        let mut terms = Terms { danger: 1.0 - survival, ..self.stages };
        if value <= 0.0 || survival <= 0.0 {
            return (0.0, terms);
        }
        let phase = match self.phase {
            Phase::Early | Phase::Middle if survival < SAFE => Phase::InDanger,
            phase => phase,
        };
        let mut rest = (survival / value).ln();
        let is_searched = value >= least_searched(best_value(values));
        let curves = if is_searched { &mut terms.searched } else { &mut terms.passed_over };
        for (piece, knot) in curves[phase as usize].iter_mut().zip(KNOTS).rev() {
            (*piece, rest) = ((rest - knot).max(0.0), rest.min(knot));
        }
        (survival, terms)
    }

    /// No move gets a higher chance than one that has a higher value, unless its next few are safer.
    pub fn chances(&self, values: &MoveValues, weights: &Terms) -> MoveValues {
        let own: MoveValues = std::array::from_fn(|way| {
            let (survival, terms) = values[way].map(|_| self.terms(way, values))?;
            Some((survival * (-terms.hazard(weights)).exp() * PRECISION).round() / PRECISION)
        });
        std::array::from_fn(|way| {
            let is_no_worse = |&other: &usize| {
                values[other] >= values[way] && self.risks[other] <= self.risks[way]
            };
            own[way].and((0..4).filter(is_no_worse).filter_map(|other| own[other]).reduce(f64::min))
        })
    }
}

/// The tile that the book's values are the chance of making, if the position is in the book.
fn book_goal(board: &Board) -> Option<u64> {
    let bits = Shape::STANDARD.embed(&scaled_to_fit(board)?)?;
    Some(Book::for_shape(Shape::STANDARD)?.lookup(bits)?.goal_tile())
}
