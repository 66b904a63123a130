//! A tuned sum of costs over rows and columns, turned into a score between 0 and 1.

mod expander;
mod weights;

use std::sync::LazyLock;

use self::expander::{Incremental, MAX_LINE_COST, SlidLine};
use self::weights::LineCost;
use crate::Board;
use crate::bitboard::{Bitboard, LineTable, line_table, nibbles};
use crate::search::{Effort, Evaluator, Expander};
pub use weights::Weights;

/// The cost at which a board scores one half. Against it, the weights say how bad death is.
const HALFWAY_COST: f64 = 1e7;

/// Without passing moves over, or at 0.995, the same budget scores less.
const EFFORT: Effort = Effort { least_promising: Some(|best| best * 0.97), ..Effort::EVEN };

/// Keeps every live board above the 0 of a dead one, however large its tiles.
#[inline(always)]
fn score_of(cost: i64) -> f64 {
    HALFWAY_COST / (HALFWAY_COST + cost as f64)
}

pub struct Heuristic {
    edge: LineCost,
    inner: LineCost,
    edge_table: Box<LineTable<u32>>,
    inner_table: Box<LineTable<u32>>,
    /// For edge lines, then for inner ones.
    slid_tables: [Box<LineTable<SlidLine>>; 2],
}

impl Heuristic {
    pub fn tuned() -> &'static Self {
        static TUNED: LazyLock<Heuristic> = LazyLock::new(|| Heuristic::new(&Weights::TUNED));
        &TUNED
    }

    pub fn new(weights: &Weights) -> Self {
        let [edge, inner] = [weights.edge, weights.inner].map(|line| LineCost::new(&line, weights));
        // Only the tuner's wilder guesses reach the cap.
        let [edge_table, inner_table] = [&edge, &inner]
            .map(|cost| line_table(|line| cost.of(nibbles(line)).min(MAX_LINE_COST.into()) as u32));
        let slid_tables =
            [&edge_table, &inner_table].map(|costs| line_table(|line| SlidLine::new(line, costs)));
        Self { edge, inner, edge_table, inner_table, slid_tables }
    }

    /// The slides of the line at `index` among a bitboard's rows or columns.
    #[inline(always)]
    fn slid_line(&self, index: usize, line: u16) -> SlidLine {
        self.slid_tables[usize::from(index == 1 || index == 2)][usize::from(line)]
    }

    #[inline(always)]
    fn cost_of_rows(&self, board: Bitboard) -> u32 {
        let [a, b, c, d] = board.rows();
        let edges = self.edge_table[usize::from(a)] + self.edge_table[usize::from(d)];
        edges + self.inner_table[usize::from(b)] + self.inner_table[usize::from(c)]
    }
}

impl Evaluator<Bitboard> for Heuristic {
    const EFFORT: Effort = EFFORT;

    fn score(&self, board: &Bitboard) -> f64 {
        score_of((self.cost_of_rows(*board) + self.cost_of_rows(board.transposed())).into())
    }

    #[inline(always)]
    fn expander(&self, before_spawn: &Bitboard) -> impl Expander<Bitboard> {
        Incremental::new(self, *before_spawn)
    }
}

impl Evaluator<Board> for Heuristic {
    const EFFORT: Effort = EFFORT;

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
