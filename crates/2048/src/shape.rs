//! A small board in the top left of a bitboard, with its symmetries.

use tilewright_core::Invalid;

use crate::Board;
use crate::bitboard::{Bitboard, slide_table};

const MAX_CELLS: usize = 9;

/// A board with more rows than columns is held transposed, and shares its solution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub rows: u8,
    pub cols: u8,
}

impl Shape {
    pub fn new(rows: usize, cols: usize) -> Result<Self, Invalid> {
        if rows.min(cols) < 2 || rows * cols > MAX_CELLS {
            return Err(Invalid::rules(format!(
                "boards from 2×2 up to {MAX_CELLS} cells can be solved, but not {rows}×{cols}"
            )));
        }
        Ok(Self { rows: rows.min(cols) as u8, cols: rows.max(cols) as u8 })
    }

    /// A board of this shape as a bitboard, if its tiles fit one.
    pub fn embed(self, board: &Board) -> Option<Bitboard> {
        let mut bits = Bitboard(0);
        for (row, exponents) in board.each_row().enumerate() {
            for (col, &exponent) in exponents.iter().enumerate() {
                bits.0 |= u64::from(Some(exponent).filter(|&e| e < 16)?) << (16 * row + 4 * col);
            }
        }
        Some(if board.rows() > board.cols() { bits.transposed() } else { bits })
    }

    /// Nothing if a tile lies outside the shape.
    pub fn tile_sum(self, board: Bitboard) -> Option<u32> {
        // An empty cell gives 1, which the mask makes 0.
        let tile = |cell: u32| (1 << (board.0 >> (4 * cell) & 0xf)) & !1;
        (board.0 & !self.mask() == 0).then(|| (0..4 * u32::from(self.rows)).map(tile).sum::<u32>())
    }

    /// For each empty cell, the word that adds a 2 there. Twice that word adds a 4.
    pub fn empty_cells(self, board: Bitboard) -> impl Iterator<Item = u64> {
        let mut left = board.empty_cells() & self.mask();
        std::iter::from_fn(move || {
            let cell = left & left.wrapping_neg();
            left ^= cell;
            (cell != 0).then_some(cell)
        })
    }

    /// The least of a board's images, which stands for them all.
    pub fn canonical(self, board: Bitboard) -> u64 {
        let least_reflection = |board: Bitboard| {
            let mirrored = self.mirrored(board);
            board.0.min(mirrored.0).min(self.flipped(board).0).min(self.flipped(mirrored).0)
        };
        let least = least_reflection(board);
        if self.rows == self.cols { least.min(least_reflection(board.transposed())) } else { least }
    }

    /// An image of the board after each legal move. A bitboard's walls are the shape's only at the
    /// top and on the left, so the other two moves are made on a reflection.
    pub fn after_moves(self, board: Bitboard) -> impl Iterator<Item = Bitboard> {
        let left = |board: Bitboard| board.slid_sideways(slide_table())[0];
        let up = |board: Bitboard| left(board.transposed()).transposed();
        let (mirrored, flipped) = (self.mirrored(board), self.flipped(board));
        [
            (board, left(board)),
            (mirrored, left(mirrored)),
            (board, up(board)),
            (flipped, up(flipped)),
        ]
        .into_iter()
        .filter_map(|(before, after)| (after != before).then_some(after))
    }

    /// The bits of its cells.
    fn mask(self) -> u64 {
        let row = (1 << (4 * self.cols)) - 1;
        (row * 0x0001_0001_0001_0001) & ((1 << (16 * self.rows)) - 1)
    }

    fn mirrored(self, board: Bitboard) -> Bitboard {
        Bitboard(board.mirrored().0 >> (4 * (4 - self.cols)))
    }

    fn flipped(self, board: Bitboard) -> Bitboard {
        Bitboard(board.flipped().0 >> (16 * (4 - self.rows)))
    }
}
