//! The tuned path: a 4×4 board in one word, a nibble a cell, the top left in the lowest.
//!
//! Hot code here and in the search spells small arrays out: `array::map` is often not inlined.

use std::sync::LazyLock;

use tilewright_core::Depth;

use super::board::{Board, tile_value};

/// One value for each possible line of four nibbles.
pub type LineTable<T> = [T; 1 << 16];

/// Each line after a slide towards its low nibble, and after one towards its high nibble.
pub type Slides = LineTable<[u16; 2]>;

/// The largest tile sum from which no search can make 65536, which does not fit a nibble.
pub const MAX_TILE_SUM: u64 = 65535 - 4 * Depth::MAX;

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

/// Slides a line towards its first cell. Two 32768s do not merge, since 65536 does not fit.
fn close_up(line: [u8; 4]) -> [u16; 4] {
    let mut tiles = line.into_iter().filter(|&exponent| exponent != 0).peekable();
    [(); 4].map(|()| match tiles.next() {
        Some(tile) if tile < 15 && tiles.next_if_eq(&tile).is_some() => u16::from(tile) + 1,
        tile => tile.unwrap_or(0).into(),
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// The board as a bitboard, if it is 4×4 and no heavier than [`MAX_TILE_SUM`].
    pub fn of(board: &Board) -> Option<Self> {
        let cells = board.exponents();
        let fits = (board.rows(), board.cols()) == (4, 4) && board.tile_sum() <= MAX_TILE_SUM;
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

    /// Left and right change places.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        let pairs = (self.0 & 0x00ff_00ff_00ff_00ff) << 8 | self.0 >> 8 & 0x00ff_00ff_00ff_00ff;
        Self((pairs & 0x0f0f_0f0f_0f0f_0f0f) << 4 | pairs >> 4 & 0x0f0f_0f0f_0f0f_0f0f)
    }

    /// Top and bottom change places.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        let halves = self.0.rotate_left(32);
        Self((halves & 0x0000_ffff_0000_ffff) << 16 | halves >> 16 & 0x0000_ffff_0000_ffff)
    }

    /// One of its eight mirror images and turns, of which number 0 is the board itself.
    #[inline(always)]
    pub fn image(self, symmetry: usize) -> Self {
        let board = if symmetry & 1 == 0 { self } else { self.mirrored() };
        let board = if symmetry & 2 == 0 { board } else { board.flipped() };
        if symmetry & 4 == 0 { board } else { board.transposed() }
    }

    #[inline(always)]
    pub fn exponent(self, cell: u32) -> u8 {
        (self.0 >> (4 * cell)) as u8 & 0xf
    }

    pub fn exponents(self) -> impl DoubleEndedIterator<Item = u8> + Clone {
        (0..16).map(move |cell| self.exponent(cell))
    }

    pub fn largest_exponent(self) -> u8 {
        self.exponents().fold(0, u8::max)
    }

    pub fn tile_sum(self) -> u64 {
        self.exponents().map(tile_value).sum()
    }

    /// What building these tiles from 2s scores: each scores its own value at each doubling.
    pub fn score_from_twos(self) -> u64 {
        self.exponents().map(|e| tile_value(e) * u64::from(e.saturating_sub(1))).sum()
    }

    /// The board with a new tile in its `nth` empty cell, counted from 0.
    #[inline(always)]
    pub fn with_spawn(self, nth: u64, is_four: bool) -> Self {
        // Multiplying leaves in each cell the count of empty ones before it.
        let empty = self.empty_cells();
        let counts = empty.wrapping_mul(CELL_BITS << 4);
        let cell = Self(counts ^ (nth * CELL_BITS)).empty_cells() & empty;
        Self(self.0 | cell << u32::from(is_four))
    }

    /// A word with the lowest bit of each empty cell set.
    #[inline(always)]
    pub fn empty_cells(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & CELL_BITS
    }

    /// The board after each move, in the order of [`super::Direction::ALL`]. An illegal one leaves it as it is.
    #[inline(always)]
    pub fn slid(self) -> [Self; 4] {
        let slides = slide_table();
        let [left, right] = self.slid_sideways(slides);
        let [up, down] = self.transposed().slid_sideways(slides);
        [up.transposed(), right, down.transposed(), left]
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

impl From<Bitboard> for Board {
    fn from(bits: Bitboard) -> Self {
        let mut board = Self::empty(4, 4);
        board
            .exponents_mut()
            .iter_mut()
            .zip(bits.exponents())
            .for_each(|(cell, exponent)| *cell = exponent);
        board
    }
}
