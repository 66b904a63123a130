//! [`super::tuples`] and relative tiles for a bitboard, with the eight symmetries side by
//! side in one register.
#![expect(unsafe_code)]

use std::arch::x86_64::*;

use zerocopy::transmute;

use super::tuples::{LONG_SIZE, LONG_TUPLES, LongIndices};
use crate::bitboard::Bitboard;
use crate::learning::avx2::Avx2;
use crate::learning::relative::{FIRST_LARGE, RANKS};

impl Avx2 {
    #[inline(always)]
    pub(super) fn long_indices(self, board: Bitboard, indices: &mut LongIndices) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { long_indices(board, indices) }
    }
}

/// For each of the first three rows, its cells under each symmetry, in the portable code's order.
const ROWS: [[u8; 32]; 3] = {
    let (mut rows, mut place) = ([[0; 32]; 3], 0);
    while place < 3 * 32 {
        let (row, image, col) = (place / 32, place / 4 % 8, place % 4);
        let down = if image & 4 == 0 { row } else { 3 - row };
        let across = if image & 1 == 0 { col } else { 3 - col };
        let cell = if image & 2 == 0 { 4 * down + across } else { 4 * across + down };
        rows[row][place % 32] = cell as u8;
        place += 1;
    }
    rows
};

/// The board's ranks, a byte a cell, in both halves of a register.
#[target_feature(enable = "avx2")]
#[inline]
fn ranks(Bitboard(board): Bitboard) -> __m256i {
    let bytes = _mm_cvtsi64_si128(board as i64);
    let nibbles = _mm_unpacklo_epi8(bytes, _mm_srli_epi16::<4>(bytes));
    let cells = _mm_and_si128(nibbles, _mm_set1_epi8(0xf));
    // A string search finds the set of exponents. A zero would end the string, so add 16 to each.
    let as_text = |bytes| _mm_or_si128(bytes, _mm_set1_epi8(16));
    let exponents = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let present = _mm_cmpistrm::<_SIDD_CMP_EQUAL_ANY>(as_text(cells), as_text(exponents));
    let large = _mm_cvtsi128_si32(present) as u16 >> FIRST_LARGE;
    _mm256_broadcastsi128_si256(_mm_shuffle_epi8(transmute!(RANKS[usize::from(large)]), cells))
}

#[target_feature(enable = "avx2")]
#[inline]
fn masked(words: __m256i, mask: i32) -> __m256i {
    _mm256_and_si256(words, _mm256_set1_epi32(mask))
}

/// Each long tuple's indices within its own table, in the model's order.
#[target_feature(enable = "avx2")]
#[inline]
fn plain_indices(board: Bitboard) -> [__m256i; LONG_TUPLES] {
    let ranks = ranks(board);
    let row = |cells: [u8; 32]| {
        let cells = _mm256_shuffle_epi8(ranks, transmute!(cells));
        let pairs = _mm256_maddubs_epi16(cells, _mm256_set1_epi16(0x1001));
        _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x0100_0001))
    };
    let (first, second, third) = (row(ROWS[0]), row(ROWS[1]), row(ROWS[2]));
    let six_in_order =
        |upper, lower| _mm256_or_si256(upper, _mm256_slli_epi32::<16>(masked(lower, 0xff)));
    let three_by_two = |upper, lower| {
        _mm256_or_si256(masked(upper, 0xfff), _mm256_slli_epi32::<12>(masked(lower, 0xfff)))
    };
    [
        six_in_order(first, second),
        six_in_order(second, third),
        three_by_two(first, second),
        three_by_two(second, third),
    ]
}

#[target_feature(enable = "avx2")]
#[inline]
fn write_long(plain: [__m256i; LONG_TUPLES], indices: &mut [[u32; 8]]) {
    for (tuple, (index, out)) in plain.into_iter().zip(indices).enumerate() {
        let differing = masked(_mm256_xor_si256(index, _mm256_srli_epi32::<10>(index)), 0xccc);
        let both = _mm256_or_si256(differing, _mm256_slli_epi32::<10>(differing));
        let first = _mm256_set1_epi32((tuple * LONG_SIZE) as i32);
        *out = transmute!(_mm256_or_si256(first, _mm256_xor_si256(index, both)));
    }
}

#[target_feature(enable = "avx2")]
fn long_indices(board: Bitboard, indices: &mut LongIndices) {
    write_long(plain_indices(board), indices);
}
