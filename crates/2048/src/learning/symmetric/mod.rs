//! The network of a version 1 model: four tuples, each under all eight symmetries of 4×4.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(test)]
mod tests;
mod tuples;

use std::io::{self, Read};

use self::tuples::{
    ALL_WEIGHTS, LONG_SIZE, LONG_WEIGHTS, LongIndices, SHORT_SIZE, SHORT_TUPLES, SHORT_WEIGHTS,
    long_indices, relocated,
};
use super::huge_array::HugeArray;
use super::pipeline::pipeline;
use super::sparse;
use crate::bitboard::Bitboard;

pub struct Symmetric(HugeArray<i16>);

impl Symmetric {
    pub const BYTES: usize = size_of::<[i16; LONG_WEIGHTS]>();

    /// Unpacks the weights of a model's frame, and folds the short tuples into the long ones.
    pub fn read(file: &mut dyn Read) -> io::Result<Self> {
        let (mut array, mut short) = (HugeArray::zeroed(LONG_WEIGHTS), vec![0; SHORT_WEIGHTS]);
        let long = array.as_mut_slice();
        sparse::read(file, ALL_WEIGHTS, |index, change| {
            let place = relocated(index) as usize;
            let weight = long.get_mut(place).unwrap_or_else(|| &mut short[place - LONG_WEIGHTS]);
            *weight = change.applied_to(*weight);
        })?;
        for (tuple, table) in SHORT_TUPLES.into_iter().zip(short.as_chunks::<SHORT_SIZE>().0) {
            for (place, weight) in (0..).zip(&mut long[tuple.host * LONG_SIZE..][..LONG_SIZE]) {
                *weight = weight.saturating_add(table[tuple.within(relocated(place)) as usize]);
            }
        }
        Ok(Self(array))
    }

    /// Tells `each` the number and the sum of every board, in order.
    #[inline(always)]
    pub fn sums(&self, boards: &[Bitboard], mut each: impl FnMut(usize, i32)) {
        let weights = &self.0.as_slice()[..LONG_WEIGHTS];
        let weight = |&index: &u32| i32::from(weights[index as usize % LONG_WEIGHTS]);
        pipeline(
            boards.len(),
            #[inline(always)]
            |number, indices: &mut LongIndices| locate(boards[number], indices),
            #[inline(always)]
            |number, indices| each(number, indices.as_flattened().iter().map(weight).sum()),
        );
    }
}

/// [`long_indices`] by the quickest way that this processor has.
#[inline(always)]
fn locate(board: Bitboard, indices: &mut LongIndices) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.long_indices(board, indices);
    }
    *indices = long_indices(board.into());
}
