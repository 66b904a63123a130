//! The task that a book solves.
//!
//! The six largest tiles fill the top left block of 2×3 cells, with the least of them on its inner
//! corner. The goal is to make a second tile like that one, where it can merge into it.

use crate::bitboard::Bitboard;

pub const BLOCK: u64 = 0x0fff_0fff;
pub const INNER_CORNER: u32 = 6;
/// The other five, as the one exponent that a bitboard never merges.
const WALLS: u64 = 0x00ff_0fff;
/// The cells from which a tile merges into the inner corner without moving the rest of the block.
const FEEDING_CELLS: [u32; 2] = [7, 10];
/// Play that has piled this much on top of the goal's tile without making it has all but lost.
const MAX_EXCESS: usize = 96;

pub struct Coverage {
    /// Play starts from the nearly empty boards that are no riskier than this.
    pub worst_start: f32,
    /// A board is kept if play meets it at least this often.
    pub least_chance: f32,
}

/// Making one more tile of this exponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal(pub u8);

impl Goal {
    pub const ALL: [Self; 4] = [Self(7), Self(8), Self(9), Self(10)];

    /// What a board outside the book is worth if the network thinks it safe. A network sees only
    /// part of the way to the goal, so this is about the book's own chance from the start.
    pub fn off_book_scale(self) -> f64 {
        match self.0 {
            ..=7 => 0.99,
            8 => 0.98,
            9 => 0.83,
            _ => 0.11,
        }
    }

    /// Which of its boards a book keeps. Most play for a 1024 fails, and few games come to it.
    pub fn coverage(self) -> Coverage {
        match self.0 {
            ..=9 => Coverage { worst_start: 0.3, least_chance: 5e-8 },
            _ => Coverage { worst_start: 0.91, least_chance: 2e-7 },
        }
    }

    /// The block on an otherwise empty board.
    #[inline(always)]
    pub fn block(self) -> Bitboard {
        Bitboard(WALLS | u64::from(self.0) << (4 * INNER_CORNER))
    }

    #[inline(always)]
    pub fn is_in_place(self, board: Bitboard) -> bool {
        board.0 & BLOCK == self.block().0
    }

    /// For a board whose block is in place.
    #[inline(always)]
    pub fn is_met(self, after: Bitboard) -> bool {
        FEEDING_CELLS.into_iter().any(|cell| after.exponent(cell) == self.0)
    }

    /// A board's layer is half the sum of its tiles outside the block.
    pub fn layers(self) -> usize {
        ((1 << self.0) + MAX_EXCESS) / 2
    }
}
