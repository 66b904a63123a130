//! A field as the squares that patterns are matched against.

use std::hint::black_box;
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
        // Four words side by side, which the compiler may not make of one.
        let [mut columns, mut rows] = [[0_u64; 4]; 2];
        for x in 0..COLUMNS {
            let changed = before[x] ^ after[x];
            columns[x % 4] |= if changed == 0 { 0 } else { 1 << x };
            rows[x % 4] |= changed;
        }
        let [columns, rows] = black_box([columns, rows]).map(|[a, b, c, d]| a | b | c | d);
        let reach = |bits: u64| {
            bits.trailing_zeros() as usize..64 - bits.leading_zeros() as usize + OVERHANG
        };
        if rows == 0 { Self::default() } else { Self { across: reach(columns), up: reach(rows) } }
    }

    /// The lowest row that differs plus the highest, or 0 if none does.
    #[inline(always)]
    pub fn height(&self) -> i64 {
        (self.up.start + self.up.end).saturating_sub(SIDE) as i64
    }

    /// The least region that holds both.
    #[inline(always)]
    pub fn joined(&self, other: &Self) -> Self {
        let join = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { across: join(&self.across, &other.across), up: join(&self.up, &other.up) }
    }

    /// Shows each window with its place: upwards, in bands of rows.
    #[inline(always)]
    pub fn scan(&self, field: &Field, mut visit: impl FnMut(usize, usize, Window)) {
        let mut bottom = self.up.start;
        while bottom < self.up.end {
            let top = self.up.end.min(bottom + WINDOWS_IN_SHAFT);
            self.scan_shafts(
                field,
                bottom,
                #[inline(always)]
                |x, mut shaft| {
                    for y in bottom..top {
                        visit(x, y, shaft as Window);
                        shaft >>= SIDE;
                    }
                },
            );
            bottom = top;
        }
    }

    /// Shows the shaft that stands on `bottom` at each place across.
    #[inline(always)]
    fn scan_shafts(&self, field: &Field, bottom: usize, mut visit: impl FnMut(usize, u64)) {
        let column = |place: usize| {
            let cells = field.get(place.wrapping_sub(OVERHANG)).copied().unwrap_or(u64::MAX);
            // The floor counts as filled, and the walls have no top.
            let cells = (!(!cells << OVERHANG)).cast_signed() >> bottom;
            SPREAD[usize::from(cells as u8)] | SPREAD[usize::from((cells >> 8) as u8)] << 32
        };
        let first = self.across.start;
        let mut shaft = column(first) << 1 | column(first + 1) << 2 | column(first + 2) << 3;
        for x in self.across.clone() {
            shaft = slide(shaft, column(x + OVERHANG));
            visit(x, shaft);
        }
    }
}

/// The shaft one place to the right, which takes in that column.
#[inline(always)]
fn slide(shaft: u64, column: u64) -> u64 {
    (shaft >> 1 & 0x7777_7777_7777_7777) | column << OVERHANG
}

/// The lowest shafts of a region of a field. Those of a field that differs little are quickly made from them.
pub struct Shafts<'a> {
    field: &'a Field,
    bottom: usize,
    words: [u64; PLACES_ACROSS],
}

impl<'a> Shafts<'a> {
    #[inline(always)]
    pub fn of(field: &'a Field, region: &Region) -> Self {
        let (bottom, mut words) = (region.up.start, [0; _]);
        region.scan_shafts(field, bottom, |x, shaft| words[x] = shaft);
        Self { field, bottom, words }
    }

    /// Shows the windows of `after` in the region where it differs, which lies in that of the shafts.
    #[inline(always)]
    pub fn scan(&self, after: &Field, change: &Region, mut visit: impl FnMut(Window)) {
        // A loop of a known length is unrolled, and its end is never mispredicted.
        match change.up.len() {
            _ if change.up.end > self.bottom + WINDOWS_IN_SHAFT => {}
            4 => return self.scan_rows::<4>(after, change, visit),
            5 => return self.scan_rows::<5>(after, change, visit),
            6 => return self.scan_rows::<6>(after, change, visit),
            7 => return self.scan_rows::<7>(after, change, visit),
            _ => {}
        }
        change.scan(after, |_, _, window| visit(window));
    }

    #[inline(always)]
    fn scan_rows<const ROWS: usize>(
        &self,
        after: &Field,
        change: &Region,
        mut visit: impl FnMut(Window),
    ) {
        let (lowest, mut changed) = (change.up.start, 0);
        let mut show = |word: u64, column: u64| {
            changed = slide(changed, column);
            let shaft = word >> (SIDE * (lowest - self.bottom)) ^ changed;
            (0..ROWS).for_each(|y| visit((shaft >> (SIDE * y)) as Window));
        };
        let (first, last) = (change.across.start, change.across.end - OVERHANG);
        for (x, column) in (first..last).zip(&after[first..last]) {
            let cells = (self.field[x] ^ column) >> lowest;
            show(self.words[x], SPREAD[usize::from(cells as u8)] << (SIDE * OVERHANG));
        }
        for x in 0..OVERHANG {
            show(self.words[last + x], 0);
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
