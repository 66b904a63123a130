//! A tuned sum of costs over rows and columns, turned into a score between 0 and 1.

mod expander;
mod five_by_five;
mod tables;
mod weights;

use self::expander::Incremental;
use self::tables::score_of;
use crate::Board;
use crate::bitboard::Bitboard;
use crate::search::{Evaluator, Expander, Selectivity};
pub use tables::Heuristic;
#[cfg(feature = "tune")]
pub use weights::Weights;

/// Without passing moves over, or at 0.995, the same budget scores less.
const SELECTIVITY: Selectivity =
    Selectivity { least_promising: Some(|best| best * 0.97), ..Selectivity::NONE };

impl Evaluator<Bitboard> for Heuristic {
    const SELECTIVITY: Selectivity = SELECTIVITY;

    fn score(&self, board: &Bitboard) -> f64 {
        score_of((self.cost_of_rows(*board) + self.cost_of_rows(board.transposed())).into())
    }

    #[inline(always)]
    fn expander(&self, before_spawn: &Bitboard) -> impl Expander<Bitboard> {
        Incremental::new(self, *before_spawn)
    }
}

impl Evaluator<Board> for Heuristic {
    const SELECTIVITY: Selectivity = SELECTIVITY;

    fn score(&self, board: &Board) -> f64 {
        let (rows, cols, cells) = (board.rows(), board.cols(), board.exponents());
        let line =
            |index, count| if index == 0 || index + 1 == count { &self.edge } else { &self.inner };
        let row_costs = board
            .each_row()
            .enumerate()
            .map(|(row, cells)| line(row, rows).of(cells.iter().copied()));
        let col_costs =
            (0..cols).map(|col| line(col, cols).of((0..rows).map(|row| cells[row * cols + col])));
        score_of((row_costs.sum::<u64>() + col_costs.sum::<u64>()) as i64)
    }
}
