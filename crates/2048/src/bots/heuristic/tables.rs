//! The cost of every line of a bitboard, as it is and after a slide.

use std::sync::LazyLock;

use super::weights::{LineCost, Weights};
use crate::bitboard::{Bitboard, LineTable, line_table, nibbles, slide_table};
use crate::five_by_five::LineCache;

/// Each line that a slide leaves as it was adds this to the cost. Four of them make the top bit,
/// so one addition gives both a board's cost and whether the move was legal.
pub const UNMOVED: u32 = 1 << 29;
pub const ILLEGAL: u32 = 4 * UNMOVED;
/// The most that a line may cost, for eight of them to stay below [`UNMOVED`].
const MAX_LINE_COST: u32 = UNMOVED / 8 - 1;

/// A line after a slide towards its low end, and after one towards its high end.
#[derive(Clone, Copy, Debug)]
pub struct SlidLine {
    /// The two results, as the first two columns of a board.
    pub columns: u64,
    /// The two costs, as the halves of a word.
    pub costs: u64,
}

impl SlidLine {
    pub fn new(line: u16, costs: &LineTable<u32>) -> Self {
        let [low, high] = slide_table()[usize::from(line)];
        let column = |slid: u16| Bitboard(slid.into()).transposed().0;
        let cost =
            |slid: u16| u64::from(costs[usize::from(slid)] + UNMOVED * u32::from(slid == line));
        Self { columns: column(low) | column(high) << 4, costs: cost(low) | cost(high) << 32 }
    }
}

/// The cost at which a board scores one half. Against it, the weights say how bad death is.
const HALFWAY_COST: f64 = 1e7;

/// Keeps every live board above the 0 of a dead one, however large its tiles.
#[inline(always)]
pub(super) fn score_of(cost: i64) -> f64 {
    HALFWAY_COST / (HALFWAY_COST + cost as f64)
}

pub struct Heuristic {
    pub(super) edge: LineCost,
    pub(super) inner: LineCost,
    edge_table: Box<LineTable<u32>>,
    inner_table: Box<LineTable<u32>>,
    /// For edge lines, then for inner ones.
    slid_tables: [Box<LineTable<SlidLine>>; 2],
    /// The same, for the lines of 5×5.
    pub(super) costs_of_five: [LineCache; 2],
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
        let costs_of_five = [LineCache::new(), LineCache::new()];
        Self { edge, inner, edge_table, inner_table, slid_tables, costs_of_five }
    }

    /// The slides of the line at `index` among a bitboard's rows or columns.
    #[inline(always)]
    pub(super) fn slid_line(&self, index: usize, line: u16) -> SlidLine {
        self.slid_tables[usize::from(index == 1 || index == 2)][usize::from(line)]
    }

    #[inline(always)]
    pub(super) fn cost_of_rows(&self, board: Bitboard) -> u32 {
        let [a, b, c, d] = board.rows();
        let edges = self.edge_table[usize::from(a)] + self.edge_table[usize::from(d)];
        edges + self.inner_table[usize::from(b)] + self.inner_table[usize::from(c)]
    }
}
