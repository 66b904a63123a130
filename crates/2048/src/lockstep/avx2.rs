//! All lanes in one register. Left to itself, the compiler takes the portable ones apart byte by byte.

// SAFETY, throughout: an `Avx2` exists only if the processor has it, and no call takes a pointer.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use zerocopy::transmute;

use super::vector::{LANES, Lanes, Vectors, transpose_bytes};
use crate::learning::avx2::Avx2;

impl Vectors for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> __m256i {
        transmute!(*lanes)
    }

    #[inline(always)]
    fn store(self, vector: __m256i) -> Lanes {
        transmute!(vector)
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn unless(self, mask: __m256i, vector: __m256i) -> __m256i {
        unsafe { _mm256_andnot_si256(mask, vector) }
    }

    #[inline(always)]
    fn equal(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_cmpeq_epi8(a, b) }
    }

    #[inline(always)]
    fn increment(self, mask: __m256i, vector: __m256i) -> __m256i {
        unsafe { _mm256_sub_epi8(vector, mask) }
    }

    #[inline(always)]
    fn select(self, mask: __m256i, inside: __m256i, outside: __m256i) -> __m256i {
        unsafe { _mm256_blendv_epi8(outside, inside, mask) }
    }

    #[inline(always)]
    fn transpose(self, columns: &[Lanes], out: &mut [u8]) {
        let is_whole = out.len() == LANES * columns.len();
        match columns.len() {
            4 if is_whole => self.interleave::<4>(columns, out),
            16 if is_whole => self.interleave::<16>(columns, out),
            _ => transpose_bytes(columns, out),
        }
    }
}

impl Avx2 {
    /// Transposes a count of columns that is a power of two, by that many perfect shuffles.
    #[inline(always)]
    fn interleave<const N: usize>(self, columns: &[Lanes], out: &mut [u8]) {
        let mut vectors = [self.all(0); N];
        for (vector, column) in vectors.iter_mut().zip(columns) {
            *vector = self.load(column);
        }
        for _ in 0..N.ilog2() {
            let before = vectors;
            for index in 0..N / 2 {
                let (a, b) = (before[index], before[index + N / 2]);
                vectors[2 * index] = unsafe { _mm256_unpacklo_epi8(a, b) };
                vectors[2 * index + 1] = unsafe { _mm256_unpackhi_epi8(a, b) };
            }
        }
        // Each half of a register was shuffled by itself.
        let (low, high) = out.as_chunks_mut::<16>().0.split_at_mut(N);
        for index in 0..N {
            [low[index], high[index]] = transmute!(vectors[index]);
        }
    }
}
