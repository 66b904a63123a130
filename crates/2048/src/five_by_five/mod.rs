//! The tuned path for 5×5: a word for each row and a byte for each cell, so any tile fits.

mod line_cache;

use std::array::from_fn;
use std::sync::LazyLock;

use tilewright_core::scramble;

pub use self::line_cache::{Line, LineCache};
use crate::search::{Grid, Spawned};
use crate::{Board, Direction};

pub const SIDE: usize = 5;
/// The highest bit of each cell of a line.
const HIGH_BITS: u64 = 0x80_8080_8080;

/// Its rows, top first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FiveByFive(pub [Line; SIDE]);

impl FiveByFive {
    pub fn of(board: &Board) -> Option<Self> {
        let row = |row| line_of(|col| board.exponents()[SIDE * row + col]);
        ((board.rows(), board.cols()) == (SIDE, SIDE)).then(|| Self(from_fn(row)))
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self(from_fn(|col| line_of(|row| self.0[row].to_le_bytes()[col])))
    }

    /// A bit for each empty cell.
    #[inline(always)]
    fn empty_cells(self) -> u32 {
        // Multiplying gathers a row's five high bits side by side.
        let in_row = |row: Line| ((HIGH_BITS - row) & HIGH_BITS).wrapping_mul(0x10_2040_8100) >> 43;
        self.0.iter().rfold(0, |cells, &row| cells << SIDE | in_row(row) as u32 & 0x1f)
    }
}

#[inline(always)]
pub fn cells(line: Line) -> [u8; SIDE] {
    from_fn(|place| line.to_le_bytes()[place])
}

#[inline(always)]
fn line_of(cell: impl Fn(usize) -> u8) -> Line {
    (0..SIDE).fold(0, |line, place| line | Line::from(cell(place)) << (8 * place))
}

/// Slides lines towards their first cell, which is end 0, or towards their last.
pub struct LineSlider([LineCache; 2]);

impl LineSlider {
    #[inline(always)]
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<LineSlider> =
            LazyLock::new(|| LineSlider([LineCache::new(), LineCache::new()]));
        &SHARED
    }

    #[inline(always)]
    pub fn slid(&self, end: usize, line: Line) -> Line {
        self.0[end].get(line, |line| {
            let mut board = Board::empty(2, SIDE);
            board.exponents_mut()[..SIDE].copy_from_slice(&cells(line));
            let slid = board.slide([Direction::Left, Direction::Right][end]);
            slid.map_or(line, |(after, _)| line_of(|place| after.exponents()[place]))
        })
    }
}

impl Grid for FiveByFive {
    fn after_moves(&self) -> [Option<Self>; 4] {
        let slid = |Self(rows), end| Self(rows.map(|row| LineSlider::shared().slid(end, row)));
        let [up, down] = [0, 1].map(|end| slid(self.transposed(), end).transposed());
        [up, slid(*self, 1), down, slid(*self, 0)].map(|after| (after != *self).then_some(after))
    }

    #[inline]
    fn empty_count(&self) -> u32 {
        self.empty_cells().count_ones()
    }

    #[inline]
    fn after_spawns(&self) -> impl Iterator<Item = [Spawned<Self>; 2]> {
        let mut left = self.empty_cells();
        std::iter::from_fn(move || {
            let cell = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            let spawned = |exponent| {
                let mut grid = *self;
                grid.0[cell / SIDE % SIDE] |= Line::from(exponent) << (8 * (cell % SIDE));
                Spawned { grid, cell, exponent }
            };
            Some([spawned(1), spawned(2)])
        })
    }

    #[inline]
    fn key(&self) -> u64 {
        self.0.iter().fold(0, |hash, &row| scramble(hash ^ row))
    }

    fn nodes_per_ms(&self) -> u64 {
        36_000
    }
}
