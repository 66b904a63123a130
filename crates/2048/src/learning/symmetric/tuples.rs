//! Which weights a board looks up. Cells are numbered 0 to f by rows.
//!
//! The long tuples are `012345 456789 012456 45689a`, each under all eight symmetries. The short
//! ones, `0123 0145 4567 4589 569a`, each lie inside a long one, so loading adds them in.

use crate::bitboard::Bitboard;
use crate::learning::relative::Relative;

pub const SYMMETRIES: usize = 8;
pub const LONG_TUPLES: usize = 4;
pub const LONG_SIZE: usize = 1 << 24;
pub const SHORT_SIZE: usize = 1 << 16;
/// A file has the long tuples' tables, and then the short ones'.
pub const LONG_WEIGHTS: usize = LONG_TUPLES * LONG_SIZE;
pub const SHORT_WEIGHTS: usize = SHORT_TUPLES.len() * SHORT_SIZE;
pub const ALL_WEIGHTS: usize = LONG_WEIGHTS + SHORT_WEIGHTS;

/// Places in memory, for each tuple and symmetry.
pub type LongIndices = [[u32; SYMMETRIES]; LONG_TUPLES];

/// Two pairs of cells out of a long tuple.
#[derive(Clone, Copy)]
pub struct ShortTuple {
    pub host: usize,
    pub shifts: [u32; 2],
}

pub const SHORT_TUPLES: [ShortTuple; 5] = [
    ShortTuple { host: 0, shifts: [0, 8] },
    ShortTuple { host: 0, shifts: [0, 16] },
    ShortTuple { host: 1, shifts: [0, 8] },
    ShortTuple { host: 1, shifts: [0, 16] },
    ShortTuple { host: 3, shifts: [4, 16] },
];

impl ShortTuple {
    /// The place in this tuple's own table that goes with an index of its host.
    #[inline(always)]
    pub fn within(self, long_index: u32) -> u32 {
        (long_index >> self.shifts[0] & 0xff) | (long_index >> self.shifts[1] & 0xff) << 8
    }
}

/// Turns a weight's index in a model into its place in memory, and back.
pub fn relocated(index: u32) -> u32 {
    if (index as usize) < LONG_WEIGHTS { swizzled(index) } else { index }
}

/// Gathers the low two bits of a long tuple's six cells at the bottom. Boards that differ only in their
/// small tiles then share pages and cache lines.
#[inline(always)]
fn swizzled(index: u32) -> u32 {
    let differing = (index ^ index >> 10) & 0xccc;
    index ^ differing ^ differing << 10
}

#[inline(always)]
fn plain_indices(Relative(board): Relative) -> LongIndices {
    let (board, transposed) = (Bitboard(board), Bitboard(board).transposed());
    // The first two rows and the middle two, of four images and of each upside down.
    let (mut outer, mut middle) = ([0_u32; SYMMETRIES], [0_u32; SYMMETRIES]);
    for (image, Bitboard(bits)) in
        [board, board.mirrored(), transposed, transposed.mirrored()].into_iter().enumerate()
    {
        (outer[image], outer[image + 4]) = (bits as u32, ((bits >> 32) as u32).rotate_left(16));
        (middle[image], middle[image + 4]) =
            ((bits >> 16) as u32, ((bits >> 16) as u32).rotate_left(16));
    }
    let six_in_order = |rows: u32| rows & 0x00ff_ffff;
    let three_by_two = |rows: u32| (rows & 0xfff) | (rows >> 4 & 0x00ff_f000);
    let mut indices = [[0; SYMMETRIES]; LONG_TUPLES];
    for image in 0..SYMMETRIES {
        indices[0][image] = six_in_order(outer[image]);
        indices[1][image] = six_in_order(middle[image]) + LONG_SIZE as u32;
        indices[2][image] = three_by_two(outer[image]) + 2 * LONG_SIZE as u32;
        indices[3][image] = three_by_two(middle[image]) + 3 * LONG_SIZE as u32;
    }
    indices
}

pub fn long_indices(board: Relative) -> LongIndices {
    let mut indices = plain_indices(board);
    indices.as_flattened_mut().iter_mut().for_each(|index| *index = swizzled(*index));
    indices
}
