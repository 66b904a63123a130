//! What the search needs of a board, and the boards that provide it.

use tilewright_core::scramble;

use crate::bitboard::Bitboard;
use crate::shape::Shape;
use crate::{Board, Direction};

/// A value for each legal move, in the order of [`Direction::ALL`].
pub type MoveValues = [Option<f64>; 4];

/// The chances that a spawn is a 2 and that it is a 4.
pub type Odds = [f64; 2];

/// A board with a new tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawned<G> {
    pub grid: G,
    /// Where the tile is, counted row by row.
    pub cell: usize,
    pub exponent: u8,
}

pub trait Grid: Copy + Sync {
    /// The board after each move, in the order of [`Direction::ALL`]; nothing for an illegal one.
    fn after_moves(&self) -> [Option<Self>; 4];
    fn empty_count(&self) -> u32;
    /// For each empty cell in order, the board with a 2 there and the board with a 4 there.
    fn after_spawns(&self) -> impl Iterator<Item = [Spawned<Self>; 2]>;
    /// Tells boards of one size apart: exactly for a bitboard, by a 64-bit hash otherwise.
    fn key(&self) -> u64;
    /// Roughly how many positions a search scores in a millisecond. It sizes default budgets,
    /// so it is a formula rather than a measurement: answers must repeat on any machine.
    fn nodes_per_ms(&self) -> u64;
}

impl Grid for Bitboard {
    #[inline(always)]
    fn after_moves(&self) -> [Option<Self>; 4] {
        let [up, right, down, left] = self.slid();
        let if_moved = |after: Self| (after != *self).then_some(after);
        [if_moved(up), if_moved(right), if_moved(down), if_moved(left)]
    }

    #[inline]
    fn empty_count(&self) -> u32 {
        self.empty_cells().count_ones()
    }

    #[inline]
    fn after_spawns(&self) -> impl Iterator<Item = [Spawned<Self>; 2]> {
        let (bits, mut left) = (self.0, self.empty_cells());
        std::iter::from_fn(move || {
            let two = left & left.wrapping_neg();
            left ^= two;
            let cell = two.trailing_zeros() as usize / 4;
            let spawned = |tile, exponent| Spawned { grid: Self(bits | tile), cell, exponent };
            (two != 0).then_some([spawned(two, 1), spawned(two << 1, 2)])
        })
    }

    #[inline]
    fn key(&self) -> u64 {
        self.0
    }

    fn nodes_per_ms(&self) -> u64 {
        90_000
    }
}

/// A board of any shape that fits a bitboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Embedded {
    pub board: Bitboard,
    pub shape: Shape,
}

impl Grid for Embedded {
    #[inline(always)]
    fn after_moves(&self) -> [Option<Self>; 4] {
        let [up, right, down, left] = self.shape.slid(self.board);
        let if_moved = |board| (board != self.board).then_some(Self { board, ..*self });
        [if_moved(up), if_moved(right), if_moved(down), if_moved(left)]
    }

    #[inline]
    fn empty_count(&self) -> u32 {
        self.shape.walled(self.board).empty_count()
    }

    #[inline]
    fn after_spawns(&self) -> impl Iterator<Item = [Spawned<Self>; 2]> {
        self.shape.empty_cells(self.board).map(|two| {
            let spawned = |tile, exponent| Spawned {
                grid: Self { board: Bitboard(self.board.0 | tile), ..*self },
                cell: two.trailing_zeros() as usize / 4,
                exponent,
            };
            [spawned(two, 1), spawned(two << 1, 2)]
        })
    }

    #[inline]
    fn key(&self) -> u64 {
        self.board.0
    }

    fn nodes_per_ms(&self) -> u64 {
        self.board.nodes_per_ms()
    }
}

impl Grid for Board {
    fn after_moves(&self) -> [Option<Self>; 4] {
        Direction::ALL.map(|direction| self.slide(direction).map(|(after, _)| after))
    }

    fn empty_count(&self) -> u32 {
        self.empty_indices().count() as u32
    }

    fn after_spawns(&self) -> impl Iterator<Item = [Spawned<Self>; 2]> {
        self.empty_indices().map(|cell| {
            [1, 2].map(|exponent| {
                let mut grid = *self;
                grid.exponents_mut()[cell] = exponent;
                Spawned { grid, cell, exponent }
            })
        })
    }

    fn key(&self) -> u64 {
        self.exponents().chunks(8).fold(0, |hash, cells| {
            let word = cells.iter().fold(1, |word: u64, &cell| word << 7 | u64::from(cell));
            scramble(hash ^ word)
        })
    }

    fn nodes_per_ms(&self) -> u64 {
        90_000 / (self.exponents().len() as u64 + 4)
    }
}
