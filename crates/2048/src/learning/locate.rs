//! Chooses between the portable and the vector way to find a board's weights.

use super::tuples::{AllIndices, LongIndices, all_indices, long_indices};
use crate::bitboard::Bitboard;

/// [`long_indices`] by the quickest way that this processor has.
#[inline(always)]
pub fn locate_long(board: Bitboard, indices: &mut LongIndices) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.long_indices(board, indices);
    }
    *indices = long_indices(board.into());
}

/// [`all_indices`] by the quickest way that this processor has.
#[inline(always)]
pub fn locate_all(board: Bitboard, indices: &mut AllIndices) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.all_indices(board, indices);
    }
    *indices = all_indices(board.into());
}
