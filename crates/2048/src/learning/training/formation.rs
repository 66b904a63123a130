//! How far a 4×4 board's large tiles are from the order in which they can be merged.
//!
//! A tile out of place may cost the game thousands of moves later, far beyond a discount's horizon.
//! So training charges for it at once, as a small hazard on every move.

use crate::bitboard::Bitboard;

/// Where the largest tile belongs, then the next, and so on: the corner block, row by row.
const PLACES: [u32; 6] = [0, 1, 2, 4, 5, 6];

/// The tiles of 512 or more, with all others removed.
#[inline(always)]
pub fn large_tiles(Bitboard(board): Bitboard) -> Bitboard {
    let is_large = board >> 3 & (board >> 2 | board >> 1 | board) & 0x1111_1111_1111_1111;
    Bitboard(board & (is_large * 0xf))
}

/// How many of the [`large_tiles`] are out of place, in the corner that suits them best.
pub fn misplaced(large: Bitboard) -> usize {
    let mut tiles: [u8; 16] = std::array::from_fn(|cell| large.exponent(cell as u32));
    tiles.sort_unstable_by(|a, b| b.cmp(a));
    let misplaced_in = |image: Bitboard| {
        let places = PLACES.into_iter().zip(tiles);
        places.filter(|&(cell, tile)| tile != 0 && image.exponent(cell) != tile).count()
    };
    (0..8).map(|symmetry| misplaced_in(large.image(symmetry))).min().unwrap_or(0)
}
