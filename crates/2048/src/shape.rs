//! A board of up to 4×4 in the top left of a bitboard, with its symmetries.

use crate::Board;
use crate::bitboard::Bitboard;

/// A board with more rows than columns is held transposed, and shares its solution or its network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub rows: u8,
    pub cols: u8,
}

impl Shape {
    pub const STANDARD: Self = Self { rows: 4, cols: 4 };

    /// Nothing for a size that does not fit a bitboard.
    pub fn new(rows: usize, cols: usize) -> Option<Self> {
        let (rows, cols) = (rows.min(cols), rows.max(cols));
        (rows >= 2 && cols <= 4).then_some(Self { rows: rows as u8, cols: cols as u8 })
    }

    pub fn cells(self) -> usize {
        usize::from(self.rows * self.cols)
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

    /// Turns what is known of each move of an embedded board back into the board's own order. A tall
    /// board is transposed, which swaps up with left, and right with down.
    pub fn upright<T>(board: &Board, mut by_move: [T; 4]) -> [T; 4] {
        if board.rows() > board.cols() {
            by_move.reverse();
        }
        by_move
    }

    /// Nothing if a tile lies outside the shape.
    pub fn tile_sum(self, board: Bitboard) -> Option<u32> {
        // An empty cell gives 1, which the mask makes 0.
        let tile = |cell: u32| (1 << (board.0 >> (4 * cell) & 0xf)) & !1;
        (board.0 & !self.mask() == 0).then(|| (0..4 * u32::from(self.rows)).map(tile).sum::<u32>())
    }

    /// The board with its outside filled, so that nothing spawns there.
    #[inline(always)]
    pub fn walled(self, board: Bitboard) -> Bitboard {
        Bitboard(board.0 | !self.mask())
    }

    /// Undoes [`Self::walled`].
    #[inline(always)]
    pub fn unwalled(self, board: Bitboard) -> Bitboard {
        Bitboard(board.0 & self.mask())
    }

    /// As [`Bitboard::slid`]. Tiles slide to the bitboard's far walls, and are then moved back.
    #[inline(always)]
    pub fn slid(self, board: Bitboard) -> [Bitboard; 4] {
        let [up, Bitboard(right), Bitboard(down), left] = board.slid();
        [
            up,
            Bitboard(right >> (4 * (4 - self.cols))),
            Bitboard(down >> (16 * (4 - self.rows))),
            left,
        ]
    }

    /// As [`Bitboard::image`]. Only a square has eight, so other shapes repeat their four.
    pub fn image(self, board: Bitboard, symmetry: usize) -> Bitboard {
        let board = if symmetry & 1 == 0 { board } else { self.mirrored(board) };
        let board = if symmetry & 2 == 0 { board } else { self.flipped(board) };
        if symmetry & 4 == 0 || self.rows != self.cols { board } else { board.transposed() }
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

    /// The board after each legal move.
    pub fn after_moves(self, board: Bitboard) -> impl Iterator<Item = Bitboard> {
        self.slid(board).into_iter().filter(move |&after| after != board)
    }

    /// The bits of its cells.
    #[inline(always)]
    fn mask(self) -> u64 {
        let row = (1 << (4 * self.cols)) - 1;
        (row * 0x0001_0001_0001_0001) >> (16 * (4 - self.rows))
    }

    fn mirrored(self, board: Bitboard) -> Bitboard {
        Bitboard(board.mirrored().0 >> (4 * (4 - self.cols)))
    }

    fn flipped(self, board: Bitboard) -> Bitboard {
        Bitboard(board.flipped().0 >> (16 * (4 - self.rows)))
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}×{}", self.rows, self.cols)
    }
}
