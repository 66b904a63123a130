//! The heuristic's scores after each spawn on a bitboard, where most of its time goes.
//!
//! A spawn changes one row and one column. So every line is slid and costed once for all spawns,
//! and each spawn only swaps its own line's share. Slid lines are kept stood on end, which leaves
//! the lines across them ready to look up.

use std::hint::select_unpredictable;

use super::tables::{Heuristic, ILLEGAL, UNMOVED, score_of};
use crate::bitboard::Bitboard;
use crate::search::{Expander, Replies, Spawned};

const FIRST_COLUMN: u64 = 0x000f_000f_000f_000f;
/// Both slides of a board along one axis.
struct Axis {
    lines: [u16; 4],
    transposed: [u64; 2],
    /// The costs of every line but the one at each index.
    other_costs: [u64; 4],
}

/// A board after a move, transposed, and its cost: [`ILLEGAL`] or more if nothing moved.
type Slid = (Bitboard, u32);

impl Axis {
    #[inline(always)]
    fn new(heuristic: &Heuristic, board: Bitboard) -> Self {
        let (lines, mut transposed, mut costs) = (board.rows(), [0; 2], [0; 4]);
        for (index, line) in lines.into_iter().enumerate() {
            let slid = heuristic.slid_line(index, line);
            transposed[0] |= (slid.columns & FIRST_COLUMN) << (4 * index);
            transposed[1] |= (slid.columns >> 4 & FIRST_COLUMN) << (4 * index);
            costs[index] = slid.costs;
        }
        let [a, b, c, d] = costs;
        Self { lines, transposed, other_costs: [b + c + d, a + c + d, a + b + d, a + b + c] }
    }

    /// Both slides, once `tile` has joined the line at `index`.
    #[inline(always)]
    fn slides_with(&self, heuristic: &Heuristic, index: usize, tile: u16) -> [Slid; 2] {
        let slid = heuristic.slid_line(index, self.lines[index] | tile);
        let costs =
            (self.other_costs[index] + slid.costs) & !(3 * u64::from(UNMOVED) * (1 | 1 << 32));
        let place = FIRST_COLUMN << (4 * index);
        let columns = slid.columns.rotate_left(4 * index as u32);
        let low = Bitboard(self.transposed[0] & !place | columns & place);
        let high = Bitboard(self.transposed[1] & !place | columns.rotate_right(4) & place);
        [
            (low, costs as u32 + heuristic.cost_of_rows(low)),
            (high, (costs >> 32) as u32 + heuristic.cost_of_rows(high)),
        ]
    }
}

pub struct Incremental<'a> {
    heuristic: &'a Heuristic,
    rows: Axis,
    cols: Axis,
}

impl<'a> Incremental<'a> {
    #[inline(always)]
    pub fn new(heuristic: &'a Heuristic, before_spawn: Bitboard) -> Self {
        let rows = Axis::new(heuristic, before_spawn);
        Self { heuristic, rows, cols: Axis::new(heuristic, before_spawn.transposed()) }
    }

    #[inline(always)]
    fn slides(&self, spawned: &Spawned<Bitboard>) -> [Slid; 4] {
        let (row, col, exponent) =
            (spawned.cell / 4 % 4, spawned.cell % 4, u16::from(spawned.exponent));
        let [left, right] = self.rows.slides_with(self.heuristic, row, exponent << (4 * col));
        let [up, down] = self.cols.slides_with(self.heuristic, col, exponent << (4 * row));
        [up, right, down, left]
    }
}

impl Expander<Bitboard> for Incremental<'_> {
    #[inline(always)]
    fn replies(&self, spawned: &Spawned<Bitboard>) -> Replies<Bitboard> {
        let [up, right, down, left] = self.slides(spawned);
        // Read as signed, an illegal move's cost is so far below zero that its score is negative.
        let score = |(_, cost): Slid| score_of((cost as i32).into());
        Replies {
            boards: [up.0, right.0.transposed(), down.0, left.0.transposed()],
            scores: [score(up), score(right), score(down), score(left)],
        }
    }

    #[inline(always)]
    fn best_reply(&self, spawned: &Spawned<Bitboard>) -> (f64, u64) {
        let [(_, a), (_, b), (_, c), (_, d)] = self.slides(spawned);
        let least = a.min(b).min(c.min(d));
        let illegal = a / ILLEGAL + b / ILLEGAL + c / ILLEGAL + d / ILLEGAL;
        (
            select_unpredictable(least >= ILLEGAL, 0.0, score_of(least.into())),
            4 - u64::from(illegal),
        )
    }
}
