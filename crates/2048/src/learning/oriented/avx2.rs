//! [`Layout::indices`], with the eight symmetries, and then a group's eight tuples, in one register.
#![expect(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;

use zerocopy::transmute;

use super::layout::{Layout, TILE_MASS};
use super::tuples::{FIRST_INDICES, GROUPS, Indices, Tuples};
use crate::bitboard::Bitboard;
use crate::learning::avx2::Avx2;

impl Avx2 {
    #[inline(always)]
    pub(super) fn indices(self, layout: &Layout, board: Bitboard, found: &mut Indices) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { indices(layout, board, found) }
    }
}

/// For each group, the shuffles that gather its tuples' first four digits, and their next four.
pub type Shuffles = [[[u8; 32]; 2]; GROUPS.len()];

pub fn shuffles(tuples: &Tuples) -> Shuffles {
    const ZERO: u8 = 0x80;
    let source = |group: usize, half: usize, byte: usize| {
        let place = (4 * half + byte % 4) as u32;
        if place < GROUPS[group].length { tuples.cell(group, byte / 4, place) } else { ZERO }
    };
    from_fn(|group| from_fn(|half| from_fn(|byte| source(group, half, byte))))
}

#[target_feature(enable = "avx2")]
#[inline]
fn symmetry(layout: &Layout, board: Bitboard, cells: __m128i) -> usize {
    let masses = _mm256_broadcastsi128_si256(_mm_shuffle_epi8(transmute!(TILE_MASS), cells));
    let weights = &layout.cell_weights;
    let terms =
        |low: usize| _mm256_maddubs_epi16(masses, transmute!([weights[low], weights[low + 4]]));
    let sums = _mm256_hadd_epi16(
        _mm256_hadd_epi16(terms(0), terms(1)),
        _mm256_hadd_epi16(terms(2), terms(3)),
    );
    let scores = _mm_hadd_epi16(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
    let costs = _mm_xor_si128(scores, _mm_set1_epi8(-1));
    let is_best = _mm_cmpeq_epi16(costs, _mm_broadcastw_epi16(_mm_minpos_epu16(costs)));
    let mut best = _mm_movemask_epi8(_mm_packs_epi16(is_best, _mm_setzero_si128())) as u32;
    if layout.shape.rows != layout.shape.cols {
        best &= 0xf;
    }
    match best.is_power_of_two() {
        true => best.trailing_zeros() as usize,
        false => layout.break_tie(board, |symmetry| best >> symmetry & 1 == 1),
    }
}

#[target_feature(enable = "avx2")]
fn indices(layout: &Layout, board: Bitboard, found: &mut Indices) {
    let bytes = _mm_cvtsi64_si128(board.0 as i64);
    let nibbles = _mm_unpacklo_epi8(bytes, _mm_srli_epi16::<4>(bytes));
    let cells = _mm_and_si128(nibbles, _mm_set1_epi8(0xf));
    let sources = layout.sources[symmetry(layout, board, cells) % 8];
    let image = _mm_shuffle_epi8(cells, transmute!(sources));
    let [role, order] = *layout.digits.of(board);
    let coded =
        |digits: [u8; 16]| _mm256_broadcastsi128_si256(_mm_shuffle_epi8(transmute!(digits), image));
    let coded = [coded(role), coded(order)];
    for number in 0..GROUPS.len() {
        let group = &GROUPS[number];
        let base = group.code.base() as i32;
        let four_digits = |shuffle: [u8; 32]| {
            let digits = _mm256_shuffle_epi8(coded[group.code as usize], transmute!(shuffle));
            let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16((base << 8 | 1) as i16));
            _mm256_madd_epi16(pairs, _mm256_set1_epi32(base.pow(2) << 16 | 1))
        };
        let [low, high] = layout.shuffles[number];
        let mut index = _mm256_add_epi32(four_digits(low), transmute!(FIRST_INDICES[number]));
        if group.length > 4 {
            // Both factors fit 16 bits.
            let high = _mm256_madd_epi16(four_digits(high), _mm256_set1_epi32(base.pow(4)));
            index = _mm256_add_epi32(index, high);
        }
        found[number] = transmute!(index);
    }
}
