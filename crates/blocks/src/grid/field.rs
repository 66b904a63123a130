//! Which cells are filled: a word for each column, with a bit for each row from the bottom.

use tilewright_core::scramble;

use crate::grid::cells::{Cells, ones};
use crate::grid::lanes::{LANES, lanes};

pub const WIDEST: usize = LANES;

/// Columns beyond the width are solid, so a wall needs no test of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(pub [u64; WIDEST]);

const WALL: u64 = u64::MAX;

impl Field {
    pub fn empty(width: usize) -> Self {
        Self(std::array::from_fn(|x| if x < width { 0 } else { WALL }))
    }

    /// Whether the cells are all inside the walls and empty.
    pub fn has_room_for(&self, cells: Cells) -> bool {
        let is_empty =
            |column: &u64, y: u8| column.checked_shr(y.into()).is_some_and(|rows| rows & 1 == 0);
        cells
            .iter()
            .all(|[x, y]| self.0.get(usize::from(x)).is_some_and(|column| is_empty(column, y)))
    }

    /// Fills the cells and removes the rows that are then full. Gives those rows, a bit each.
    #[inline(always)]
    pub fn place(&mut self, cells: Cells) -> u64 {
        let shape = u128::from(u64::from_le_bytes(cells.columns));
        let parts = shape.unbounded_shl(8 * u32::from(cells.x)).to_le_bytes();
        self.0 = lanes!(|x| self.0[x] | u64::from(parts[x]) << cells.y);
        let mut full = WALL;
        for column in self.0 {
            full &= column;
        }
        for (removed, row) in ones(full).enumerate() {
            let below = (1 << (row - removed)) - 1;
            // The shift keeps the sign, so walls stay solid.
            let lowered = |column: u64| {
                (column & below) | ((column.cast_signed() >> 1).cast_unsigned() & !below)
            };
            self.0 = lanes!(|x| lowered(self.0[x]));
        }
        full
    }

    /// With solid rows under it, which stand in for garbage whose holes are unknown. Nothing may be placed on it.
    pub fn raised(&self, rows: u8) -> Self {
        Self(self.0.map(|column| !(!column).unbounded_shl(rows.into())))
    }

    /// The count of filled cells.
    pub fn cells(&self) -> usize {
        self.0
            .iter()
            .filter(|&&column| column != WALL)
            .map(|column| column.count_ones() as usize)
            .sum()
    }

    /// The count of rows up to the highest filled cell.
    #[inline(always)]
    pub fn top(&self) -> usize {
        let mut rows = 0;
        for column in self.0 {
            rows |= if column == WALL { 0 } else { column };
        }
        64 - rows.leading_zeros() as usize
    }

    /// Equal fields have equal keys, and others almost never.
    pub fn key(&self) -> u64 {
        let spread = |(x, column): (u64, u64)| scramble(column ^ (x << 60));
        (0..).zip(self.0).map(spread).fold(0, u64::wrapping_add)
    }
}
