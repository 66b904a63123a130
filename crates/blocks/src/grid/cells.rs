//! The few cells that one piece covers.

use serde::{Deserialize, Serialize, Serializer};

/// `[x, y]`, with x from the left and y from the bottom.
pub type Cell = [u8; 2];

/// A piece fits a square of this side.
pub const LONGEST_SIDE: usize = 8;

/// A set of cells. Equal sets are equal values, in whatever order they were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "Vec<Cell>")]
pub struct Cells {
    /// A byte for each column from `x`, with a bit for each row from `y`.
    pub columns: [u8; LONGEST_SIDE],
    /// The leftmost column.
    pub x: u8,
    /// The lowest row.
    pub y: u8,
}

impl Cells {
    /// Of the least rectangle that holds them.
    pub fn width(self) -> usize {
        LONGEST_SIDE - u64::from_le_bytes(self.columns).leading_zeros() as usize / 8
    }

    /// Of the least rectangle that holds them.
    pub fn height(self) -> usize {
        8 - self.columns.iter().fold(0, |rows, column| rows | column).leading_zeros() as usize
    }

    /// The same shape with its lower left corner there.
    pub fn at(self, x: u8, y: u8) -> Self {
        Self { x, y, ..self }
    }

    /// By column, and then by row.
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        ones(u64::from_le_bytes(self.columns)).map(move |bit| {
            [self.x.saturating_add(bit as u8 / 8), self.y.saturating_add(bit as u8 % 8)]
        })
    }

    /// The square of the distance from `cell` to the nearest of these; 0 if it is one of them.
    pub fn distance_to(self, [x, y]: Cell) -> u32 {
        let square = |a: u8, b| u32::from(a.abs_diff(b)).pow(2);
        self.iter().map(|cell| square(cell[0], x) + square(cell[1], y)).min().unwrap_or(u32::MAX)
    }

    /// Whether they share a cell.
    pub fn overlaps(self, other: Self) -> bool {
        let [low, high] = if self.y <= other.y { [self, other] } else { [other, self] };
        (usize::from(high.x)..).zip(high.columns).any(|(x, rows)| {
            let column = x.checked_sub(low.x.into()).and_then(|x| low.columns.get(x));
            column.is_some_and(|column| column.unbounded_shr((high.y - low.y).into()) & rows != 0)
        })
    }
}

/// A list that could be no piece's, being scattered or repeating itself, gives no cells.
impl From<Vec<Cell>> for Cells {
    fn from(list: Vec<Cell>) -> Self {
        let [x, y] = [0, 1].map(|axis| list.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        let mut columns = [0_u8; LONGEST_SIDE];
        for cell in list {
            match (
                columns.get_mut(usize::from(cell[0] - x)),
                1_u8.checked_shl((cell[1] - y).into()),
            ) {
                (Some(column), Some(row)) if *column & row == 0 => *column |= row,
                _ => return Self::default(),
            }
        }
        Self { columns, x, y }
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
