//! A table as it applies to one position, whichever corner its block is in.

use super::goal::{BLOCK, Goal, INNER_CORNER};
use super::table::GoalTable;
use crate::bitboard::Bitboard;

/// The share of a met goal's value that depends on the board which it leaves.
const TIE_BREAK_WEIGHT: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct BookLookup<'a> {
    table: &'a GoalTable,
    /// The one that takes the block to the top left.
    symmetry: usize,
    /// The block's tiles, once they are there.
    block: u64,
}

impl<'a> BookLookup<'a> {
    /// Nothing unless the position's six largest tiles all differ, and fill a block as a goal has them.
    #[inline]
    pub(super) fn find(tables: &'a [GoalTable], position: Bitboard) -> Option<Self> {
        // Every goal's five walls are at least 256.
        if (position.0 & 0x8888_8888_8888_8888).count_ones() < 5 {
            return None;
        }
        (0..8).find_map(|symmetry| {
            let image = position.image(symmetry);
            let (block, goal) = (image.0 & BLOCK, Goal(image.exponent(INNER_CORNER)));
            let table = tables.iter().find(|table| table.goal == goal)?;
            let from_goal_up = |tiles| {
                Bitboard(tiles).exponents().fold(0_u32, |set, tile| set | 1 << tile) >> goal.0
            };
            (from_goal_up(block).count_ones() == 6 && from_goal_up(image.0 & !BLOCK) == 0)
                .then_some(Self { table, symmetry, block })
        })
    }

    pub fn goal_tile(self) -> u64 {
        1 << self.table.goal.0
    }

    /// The chance of meeting the goal from a board straight after a slide, if the book has it.
    /// `survival` gives the network's value, which chooses among the ways to meet it.
    #[inline]
    pub fn value(self, after: Bitboard, survival: impl FnOnce() -> f64) -> Option<f64> {
        let image = after.image(self.symmetry);
        if image.0 & BLOCK != self.block {
            None
        } else if self.table.goal.is_met(image) {
            Some(1.0 - TIE_BREAK_WEIGHT * (1.0 - survival()))
        } else {
            self.table.risk(image).map(|risk| 1.0 - f64::from(risk))
        }
    }

    /// A network's value on the book's scale. It errs low, so that play leaves the book only where
    /// the book's own moves are poor.
    #[inline]
    pub fn estimate(self, survival: f64) -> f64 {
        self.table.goal.off_book_scale() * survival
    }

    #[inline]
    pub fn value_or_estimate(self, after: Bitboard, survival: f64) -> f64 {
        self.value(after, || survival).unwrap_or_else(|| self.estimate(survival))
    }
}
