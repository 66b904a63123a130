//! The network of a version 2 model. It turns a board until the large tiles are in the top left,
//! so each of its 56 tuples has weights for one place on the board.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod codes;
mod layout;
#[cfg(test)]
mod tests;
mod tuples;

use std::io::{self, Read};

pub use self::layout::Layout;
pub use self::tuples::{Indices, LONG_GROUPS, WEIGHTS};
use super::huge_array::HugeArray;
use super::logistic::STEP;
use super::pipeline::pipeline;
use super::sparse;
use crate::bitboard::Bitboard;
use crate::shape::Shape;

/// Part of every sum. An untrained board is worth 0.82, and hoping for so much makes training explore.
pub const BIAS: i32 = (1.5 / STEP) as i32;

/// A board this small meets few of its weights.
const SPARSE_CELLS: usize = 9;

pub struct Oriented {
    layout: Layout,
    weights: HugeArray<i16>,
}

impl Oriented {
    pub const BYTES: usize = size_of::<[i16; WEIGHTS]>();

    /// Unpacks the weights of a model's frame.
    pub fn read(file: &mut dyn Read, shape: Shape) -> io::Result<Self> {
        let mut weights = match shape.cells() {
            ..=SPARSE_CELLS => HugeArray::sparse(WEIGHTS),
            _ => HugeArray::zeroed(WEIGHTS),
        };
        let slice = weights.as_mut_slice();
        sparse::read(file, WEIGHTS, |index, byte| {
            slice[index as usize] = byte.applied_to(slice[index as usize]);
        })?;
        Ok(Self { layout: Layout::new(shape), weights })
    }

    /// Tells `each` the number and the sum of every board, in order.
    #[inline(always)]
    pub fn sums(&self, boards: &[Bitboard], mut each: impl FnMut(usize, i32)) {
        let weights = &self.weights.as_slice()[..WEIGHTS];
        let weight = |&index: &u32| i32::from(weights[index as usize % WEIGHTS]);
        pipeline(
            boards.len(),
            #[inline(always)]
            |number, indices: &mut Indices| locate(&self.layout, boards[number], indices),
            #[inline(always)]
            |number, indices| {
                each(number, BIAS + indices.as_flattened().iter().map(weight).sum::<i32>())
            },
        );
    }
}

/// [`Layout::indices`] by the quickest way that this processor has.
#[inline(always)]
pub fn locate(layout: &Layout, board: Bitboard, indices: &mut Indices) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.indices(layout, board, indices);
    }
    *indices = layout.indices(board);
}
