//! The tuned path: a 4×4 board in one word, a nibble a cell, the top left in the lowest.
//!
//! Hot code here and in the search spells small arrays out: `array::map` is often not inlined.

use std::sync::LazyLock;

use super::board::{Board, tile_value};
use crate::game::Depth;

/// One value for each possible line of four nibbles.
pub type LineTable<T> = [T; 1 << 16];

/// Each line after a slide towards its low nibble, and after one towards its high nibble.
pub type Slides = LineTable<[u16; 2]>;

/// The lowest bit of each cell.
const CELL_BITS: u64 = 0x1111_1111_1111_1111;

pub fn nibbles(line: u16) -> [u8; 4] {
    [line as u8 & 0xf, line as u8 >> 4, (line >> 8) as u8 & 0xf, (line >> 12) as u8]
}

pub fn line_table<T: std::fmt::Debug>(entry: impl Fn(u16) -> T) -> Box<LineTable<T>> {
    let entries: Box<[T]> = (0..=u16::MAX).map(entry).collect();
    entries.try_into().expect("there is one entry for each line")
}

pub fn slide_table() -> &'static Slides {
    static TABLE: LazyLock<Box<Slides>> = LazyLock::new(|| {
        line_table(|line| {
            let [a, b, c, d] = nibbles(line);
            let [high, second, third, low] = close_up([d, c, b, a]);
            [close_up([a, b, c, d]), [low, third, second, high]]
                .map(|[a, b, c, d]| a | b << 4 | c << 8 | d << 12)
        })
    });
    &TABLE
}

/// Slides a line towards its first cell. [`Bitboard::of`] keeps two 32768s from ever meeting.
fn close_up(line: [u8; 4]) -> [u16; 4] {
    let mut tiles = line.into_iter().filter(|&exponent| exponent != 0).peekable();
    [(); 4].map(|()| match tiles.next() {
        Some(tile) if tile < 15 && tiles.next_if_eq(&tile).is_some() => u16::from(tile) + 1,
        tile => tile.unwrap_or(0).into(),
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// The board as a bitboard, if it is 4×4 and no search from it can make 65536, which does not
    /// fit a nibble.
    pub fn of(board: &Board) -> Option<Self> {
        let cells = board.exponents();
        let mass = || cells.iter().copied().map(tile_value).sum::<u64>();
        let fits = (board.rows(), board.cols()) == (4, 4) && mass() + 4 * Depth::MAX < 65536;
        fits.then(|| Self(cells.iter().rfold(0, |bits, &cell| bits << 4 | u64::from(cell))))
    }

    #[inline(always)]
    pub fn rows(self) -> [u16; 4] {
        [self.0 as u16, (self.0 >> 16) as u16, (self.0 >> 32) as u16, (self.0 >> 48) as u16]
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        // Swap across the diagonal inside each 2×2 block, then swap the two off-diagonal blocks.
        let swap = |bits: u64, mask: u64, distance: u32| {
            let differing = (bits ^ bits >> distance) & mask;
            bits ^ differing ^ differing << distance
        };
        Self(swap(swap(self.0, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24))
    }

    /// A word with the lowest bit of each empty cell set.
    #[inline(always)]
    pub fn empty_cells(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & CELL_BITS
    }

    /// The board after a slide left, and after a slide right.
    #[inline(always)]
    pub fn slid_sideways(self, slides: &Slides) -> [Self; 2] {
        let (mut left, mut right) = (0, 0);
        for (index, row) in self.rows().into_iter().enumerate() {
            let [low, high] = slides[usize::from(row)];
            left |= u64::from(low) << (16 * index);
            right |= u64::from(high) << (16 * index);
        }
        [Self(left), Self(right)]
    }
}
