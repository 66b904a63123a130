//! A field as the squares that patterns are matched against.

use std::ops::Range;

use super::pattern::{SIDE, Window};

const COLUMNS: usize = 16;

/// A word for each column, with a bit for each row from the bottom. Columns beyond the width are solid.
pub type Field = [u64; COLUMNS];

/// A window can hang this far over the left wall and the floor. Its place is counted from there.
const OVERHANG: usize = SIDE - 1;
pub const PLACES_ACROSS: usize = COLUMNS + OVERHANG;
/// A shaft is a word with a nibble for each of 16 rows, so it holds this many windows.
const WINDOWS_IN_SHAFT: usize = 16 - OVERHANG;

/// The places of some windows.
#[derive(Clone, Debug, Default)]
pub struct Region {
    pub across: Range<usize>,
    pub up: Range<usize>,
}

impl Region {
    /// The windows that can differ between two fields.
    #[inline(always)]
    pub fn of_change(before: &Field, after: &Field) -> Self {
        let (mut columns, mut rows) = (0_u64, 0);
        for x in 0..COLUMNS {
            let changed = before[x] ^ after[x];
            columns |= u64::from(changed != 0) << x;
            rows |= changed;
        }
        let reach = |bits: u64| {
            bits.trailing_zeros() as usize..64 - bits.leading_zeros() as usize + OVERHANG
        };
        if rows == 0 { Self::default() } else { Self { across: reach(columns), up: reach(rows) } }
    }

    /// Shows each window with its place: upwards, in bands of rows.
    #[inline(always)]
    pub fn scan(&self, field: &Field, mut visit: impl FnMut(usize, usize, Window)) {
        let mut bottom = self.up.start;
        while bottom < self.up.end {
            let top = self.up.end.min(bottom + WINDOWS_IN_SHAFT);
            let column = |place: usize| {
                let cells = field.get(place.wrapping_sub(OVERHANG)).copied().unwrap_or(u64::MAX);
                // The floor counts as filled, and the walls have no top.
                let cells = (!(!cells << OVERHANG)).cast_signed() >> bottom;
                SPREAD[usize::from(cells as u8)] | SPREAD[usize::from((cells >> 8) as u8)] << 32
            };
            let first = self.across.start;
            let mut shaft = column(first) << 1 | column(first + 1) << 2 | column(first + 2) << 3;
            for x in self.across.clone() {
                shaft = (shaft >> 1 & 0x7777_7777_7777_7777) | column(x + OVERHANG) << 3;
                let mut rest = shaft;
                for y in bottom..top {
                    visit(x, y, rest as Window);
                    rest >>= SIDE;
                }
            }
            bottom = top;
        }
    }
}

/// Each bit of a byte as the lowest of a nibble.
static SPREAD: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte >> 1] << SIDE | byte as u64 & 1;
        byte += 1;
    }
    table
};
