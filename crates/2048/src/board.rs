//! The plain board: any size, any tile.

use std::fmt;
use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize, Serializer};

use super::Direction;

pub const MAX_SIDE: usize = 16;
pub const SIDES: RangeInclusive<usize> = 2..=MAX_SIDE;
/// The largest tile that input may hold is 2^40. Merges may pass it: scores stay below 2^53.
pub const MAX_INPUT_EXPONENT: u8 = 40;

/// The value of the tile with this exponent. An empty cell has exponent 0 and value 0.
pub const fn tile_value(exponent: u8) -> u64 {
    (1 << exponent) & !1
}

/// A place on the board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Cell))]
pub struct Cell {
    /// From the top.
    pub row: u8,
    /// From the left.
    pub col: u8,
}

/// A tile that moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Slide))]
pub struct Slide {
    /// Where it was.
    pub from: Cell,
    /// Where it came to rest.
    pub to: Cell,
    /// The tile's value before any merge.
    pub value: u64,
    /// Whether it ended as half of a merged tile.
    pub merged: bool,
}

/// Tile exponents, row by row from the top left.
///
/// ```
/// use tilewright_2048::{Board, Direction};
///
/// let board: Board = "2,2,4/0,0,0".parse()?;
/// let (after, gained) = board.slide(Direction::Left).unwrap();
/// assert_eq!((after, gained), ("4,4,0/0,0,0".parse()?, 4));
/// # Ok::<(), tilewright_2048::Invalid>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    cells: [u8; MAX_SIDE * MAX_SIDE],
    rows: u8,
    cols: u8,
}

impl Board {
    /// Panics unless both sides are in [`SIDES`].
    pub fn empty(rows: usize, cols: usize) -> Self {
        assert!(SIDES.contains(&rows) && SIDES.contains(&cols));
        Self { cells: [0; _], rows: rows as u8, cols: cols as u8 }
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.cols.into()
    }

    /// Each cell's power of two, row by row; 0 is empty.
    pub fn exponents(&self) -> &[u8] {
        &self.cells[..self.rows() * self.cols()]
    }

    pub(crate) fn exponents_mut(&mut self) -> &mut [u8] {
        let count = self.rows() * self.cols();
        &mut self.cells[..count]
    }

    /// The exponents of each row, top first.
    pub fn each_row(&self) -> std::slice::ChunksExact<'_, u8> {
        self.exponents().chunks_exact(self.cols())
    }

    pub(crate) fn cell_at(&self, index: usize) -> Cell {
        Cell { row: (index / self.cols()) as u8, col: (index % self.cols()) as u8 }
    }

    pub(crate) fn index_of(&self, Cell { row, col }: Cell) -> Option<usize> {
        (row < self.rows && col < self.cols)
            .then(|| usize::from(row) * self.cols() + usize::from(col))
    }

    pub(crate) fn empty_indices(&self) -> impl Iterator<Item = usize> {
        (0..).zip(self.exponents()).filter(|&(_, &exponent)| exponent == 0).map(|(index, _)| index)
    }

    /// The sum of the tiles' values.
    pub fn tile_sum(&self) -> u64 {
        self.exponents().iter().copied().map(tile_value).sum()
    }

    /// Its value, or 0 on an empty board.
    pub fn largest_tile(&self) -> u64 {
        tile_value(self.exponents().iter().copied().fold(0, u8::max))
    }

    /// The board after a move and before its spawn, with the points gained; nothing if illegal.
    pub fn slide(&self, direction: Direction) -> Option<(Self, u64)> {
        self.slide_tracing(direction, |_, _| {})
    }

    /// Each tile that a move would shift.
    pub fn slides(&self, direction: Direction) -> Vec<Slide> {
        let mut paths = Vec::new();
        let slid = self.slide_tracing(direction, |from, to| paths.push((from, to)));
        let Some((after, _)) = slid else { return Vec::new() };
        let describe = |(from, to): (usize, usize)| Slide {
            from: self.cell_at(from),
            to: self.cell_at(to),
            value: tile_value(self.cells[from]),
            merged: after.cells[to] != self.cells[from],
        };
        paths.into_iter().map(describe).collect()
    }

    /// The directions that move a tile.
    pub fn legal_moves(&self) -> impl Iterator<Item = Direction> {
        use Direction::{Down, Left, Right, Up};
        [Up, Down, Left, Right].into_iter().filter(|&direction| self.slide(direction).is_some())
    }

    fn slide_tracing(
        &self,
        direction: Direction,
        mut trace: impl FnMut(usize, usize),
    ) -> Option<(Self, u64)> {
        let (rows, cols) = (self.rows(), self.cols());
        // Each line is walked from the wall that its tiles slide towards.
        let (lines, length, first_wall, between_lines, along) = match direction {
            Direction::Up => (cols, rows, 0, 1, cols as isize),
            Direction::Right => (rows, cols, cols - 1, cols, -1),
            Direction::Down => (cols, rows, (rows - 1) * cols, 1, -(cols as isize)),
            Direction::Left => (rows, cols, 0, cols, 1),
        };
        let mut after = Self { cells: [0; _], ..*self };
        let (mut gained, mut moved) = (0, false);
        for line in 0..lines {
            let wall = first_wall + line * between_lines;
            let index = |distance: usize| wall.wrapping_add_signed(distance as isize * along);
            let (mut settled, mut mergeable) = (0, 0);
            for from in (0..length).map(index) {
                let exponent = self.cells[from];
                if exponent == 0 {
                    continue;
                }
                let merges = exponent == mergeable;
                settled += usize::from(!merges);
                mergeable = if merges { 0 } else { exponent };
                gained += u64::from(merges) << (exponent + 1);
                let to = index(settled - 1);
                after.cells[to] = exponent + u8::from(merges);
                if to != from {
                    moved = true;
                    trace(from, to);
                }
            }
        }
        moved.then_some((after, gained))
    }

    /// Rows of tile values, top first; 0 is empty.
    pub fn values(&self) -> Vec<Vec<u64>> {
        self.each_row().map(|row| row.iter().copied().map(tile_value).collect()).collect()
    }
}

/// Rows of tile values, top first.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = |row: &[u8]| row.iter().copied().map(tile_value).collect();
        serializer.collect_seq(self.each_row().map::<ArrayVec<_, MAX_SIDE>, _>(values))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.values().fmt(formatter)
    }
}
