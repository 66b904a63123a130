//! The chance that perfect play for a tile makes it.

use std::collections::HashMap;

use tilewright_core::{NodeLimiter, SearchControl, Stopped};

use super::Solution;
use crate::bitboard::{Bitboard, MAX_TILE_SUM};
use crate::search::{MoveValues, Odds};
use crate::shape::Shape;
use crate::{Target, Twenty48};

const POLL_INTERVAL: u64 = 200;
/// Enough for all of a 2×3, and about ten milliseconds of work.
const MAX_BOARDS: usize = 40_000;

/// For each move whose lines all end, or join the abridged solution, soon enough.
pub fn chances(
    game: &Twenty48,
    target: Target,
    solution: Option<&Solution>,
    control: &dyn SearchControl,
) -> MoveValues {
    let (board, rules) = (game.board(), game.rules());
    let shape = Shape::new(rules.rows, rules.cols).filter(|_| board.tile_sum() <= MAX_TILE_SUM);
    let Some((shape, bits)) = shape.and_then(|shape| Some((shape, shape.embed(board)?))) else {
        return [None; 4];
    };
    let limiter = NodeLimiter::new(control, POLL_INTERVAL);
    let mut search =
        Search { shape, odds: rules.odds(), target, solution, limiter, known: HashMap::new() };
    let is_stopped = search.limiter.poll().is_err();
    let chances = shape.slid(bits).map(|after| match after {
        _ if after == bits => None,
        _ if is_stopped => search.look_up(shape.canonical(after)),
        _ => search.chance(after).ok(),
    });
    Shape::upright(board, chances)
}

struct Search<'a> {
    shape: Shape,
    odds: Odds,
    target: Target,
    solution: Option<&'a Solution>,
    limiter: NodeLimiter<'a>,
    known: HashMap<u64, f64>,
}

impl Search<'_> {
    fn look_up(&self, canonical: u64) -> Option<f64> {
        if Bitboard(canonical).largest_exponent() >= self.target.0 {
            return Some(1.0);
        }
        self.known
            .get(&canonical)
            .copied()
            .or_else(|| self.solution?.chance(canonical, self.target))
    }

    fn chance(&mut self, after: Bitboard) -> Result<f64, Stopped> {
        let (shape, canonical) = (self.shape, self.shape.canonical(after));
        if let Some(chance) = self.look_up(canonical) {
            return Ok(chance);
        }
        self.limiter.stats.nodes += 1;
        self.limiter.check()?;
        if self.known.len() >= MAX_BOARDS {
            return Err(Stopped);
        }
        let (mut sum, mut cells) = (0.0, 0.0);
        for two in shape.empty_cells(after) {
            for (tile, odds) in
                [two, two << 1].into_iter().zip(self.odds).filter(|&(_, odds)| odds > 0.0)
            {
                let mut moves = shape.after_moves(Bitboard(after.0 | tile));
                sum += odds * moves.try_fold(0.0, |best, next| Ok(self.chance(next)?.max(best)))?;
            }
            cells += 1.0;
        }
        let chance = f64::min(sum / cells, 1.0);
        self.known.insert(canonical, chance);
        Ok(chance)
    }
}
