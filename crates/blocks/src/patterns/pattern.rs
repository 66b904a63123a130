//! A few cells that must be filled or empty.

use serde::{Deserialize, Serialize};
use tilewright_core::{GameRng, Invalid};

/// A pattern fits a square of this side.
pub const SIDE: usize = 4;

/// A square of a field: a bit for each cell, row by row from the lower left.
pub type Window = u16;

const LEFT_COLUMN: Window = 0x1111;
const BOTTOM_ROW: Window = 0xf;

/// It lies against the left and the bottom of its square, and is the lesser of its two mirror images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Pattern {
    cells: Window,
    filled: Window,
}

impl Pattern {
    pub const EMPTY_CELL: Self = Self { cells: 1, filled: 0 };
    pub const FILLED_CELL: Self = Self { cells: 1, filled: 1 };

    /// Nothing if it has no cell.
    fn new(cells: Window, filled: Window) -> Option<Self> {
        let own = (cells != 0).then(|| Self { cells, filled: filled & cells }.cornered())?;
        Some(own.min(own.mirrored()))
    }

    fn cornered(self) -> Self {
        let left = (0..SIDE).position(|x| self.cells & LEFT_COLUMN << x != 0).unwrap_or(0);
        let shift = left + self.cells.trailing_zeros() as usize / SIDE * SIDE;
        Self { cells: self.cells >> shift, filled: self.filled >> shift }
    }

    fn mirrored(self) -> Self {
        let flip = |bits: Window| {
            (0..SIDE).fold(0, |flipped, x| flipped | (bits >> x & LEFT_COLUMN) << (SIDE - 1 - x))
        };
        Self { cells: flip(self.cells), filled: flip(self.filled) }.cornered()
    }

    /// The cells that matter and those of them that are filled, for itself and for its mirror image
    /// if that differs.
    pub fn images(self) -> impl Iterator<Item = (Window, Window)> {
        let mirrored = Some(self.mirrored()).filter(|&image| image != self);
        [self].into_iter().chain(mirrored).map(|image| (image.cells, image.filled))
    }

    /// How many of its cells matter.
    pub fn size(self) -> i32 {
        self.cells.count_ones().cast_signed()
    }

    fn width(self) -> usize {
        (0..SIDE).rposition(|x| self.cells & LEFT_COLUMN << x != 0).map_or(0, |x| x + 1)
    }

    fn height(self) -> usize {
        (0..SIDE).rposition(|y| self.cells & BOTTOM_ROW << (SIDE * y) != 0).map_or(0, |y| y + 1)
    }

    /// Most often with one more cell beside the others; otherwise with one fewer, or one reversed.
    pub fn varied(self, rng: &mut GameRng) -> Self {
        let mut roam = |room: usize| rng.draw().below(SIDE - room + 1);
        let shift = roam(self.width()) + SIDE * roam(self.height());
        let (cells, filled) = (self.cells << shift, self.filled << shift);
        let sideways = cells | (cells & !LEFT_COLUMN) >> 1 | (cells << 1 & !LEFT_COLUMN);
        let beside = (sideways | sideways << SIDE | sideways >> SIDE) & !cells;
        let varied = match rng.draw().below(8) {
            0 => Self::new(cells ^ one_of(cells, rng), filled),
            1 => Self::new(cells, filled ^ one_of(cells, rng)),
            draw => {
                let cell = one_of(beside, rng);
                Self::new(cells | cell, if draw % 2 == 0 { filled | cell } else { filled })
            }
        };
        varied.unwrap_or(self)
    }

    /// Top first: `#` is filled, `.` is empty and `?` may be either.
    pub fn rows(self) -> Vec<String> {
        let mark = |bit: usize| match (self.cells >> bit & 1, self.filled >> bit & 1) {
            (0, _) => '?',
            (_, 0) => '.',
            _ => '#',
        };
        let row = |y| (0..self.width()).map(|x| mark(SIDE * y + x)).collect();
        (0..self.height()).rev().map(row).collect()
    }
}

fn one_of(cells: Window, rng: &mut GameRng) -> Window {
    let mut each = (0..Window::BITS).map(|bit| 1 << bit).filter(|cell| cells & cell != 0);
    each.nth(rng.draw().below(cells.count_ones() as usize)).unwrap_or(0)
}

impl From<Pattern> for Vec<String> {
    fn from(pattern: Pattern) -> Self {
        pattern.rows()
    }
}

impl TryFrom<Vec<String>> for Pattern {
    type Error = Invalid;

    fn try_from(rows: Vec<String>) -> Result<Self, Invalid> {
        let widths: Vec<_> = rows.iter().map(|row| row.chars().count()).collect();
        if rows.len() > SIDE || widths.iter().any(|&width| width > SIDE) {
            return Err(Invalid::malformed(format!("a pattern is at most {SIDE} cells a side")));
        }
        let (mut cells, mut filled) = (0, 0);
        for (number, (row, &width)) in (1..).zip(rows.iter().zip(&widths)) {
            if width != widths[0] {
                return Err(Invalid::malformed(format!(
                    "row {number} has {width} cells, but row 1 has {}",
                    widths[0]
                )));
            }
            for (x, mark) in row.chars().enumerate() {
                let cell = 1 << (SIDE * (rows.len() - number) + x);
                match mark {
                    '#' => (cells, filled) = (cells | cell, filled | cell),
                    '.' => cells |= cell,
                    '?' => {}
                    _ => {
                        return Err(Invalid::malformed(format!(
                            "row {number}: {mark:?} is not `#`, `.` or `?`"
                        )));
                    }
                }
            }
        }
        Self::new(cells, filled).ok_or_else(|| Invalid::malformed("a pattern needs a `#` or a `.`"))
    }
}
