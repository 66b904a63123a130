//! A byte for each of several games, and the few operations that the rules take.

use crate::board::tile_value;

/// As many as an AVX2 register has bytes.
pub const LANES: usize = 32;

pub type Lanes = [u8; LANES];

/// A way to work on all lanes at once. In a mask, each lane is all ones or zero.
pub trait Vectors: Copy {
    type Vector: Copy;

    fn load(self, lanes: &Lanes) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Lanes;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `vector`, but zero in the lanes of the mask.
    fn unless(self, mask: Self::Vector, vector: Self::Vector) -> Self::Vector;
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// One more, in the lanes of the mask.
    fn increment(self, mask: Self::Vector, vector: Self::Vector) -> Self::Vector;
    /// `inside` in the lanes of the mask, and `outside` in the others.
    fn select(
        self,
        mask: Self::Vector,
        inside: Self::Vector,
        outside: Self::Vector,
    ) -> Self::Vector;

    #[inline(always)]
    fn all(self, value: u8) -> Self::Vector {
        self.load(&[value; LANES])
    }

    #[inline(always)]
    fn is_zero(self, vector: Self::Vector) -> Self::Vector {
        self.equal(vector, self.all(0))
    }

    /// Adds to each lane's sum the value of the tile that has its exponent.
    #[inline(always)]
    fn add_tile_values(self, exponents: Self::Vector, sums: &mut [u64; LANES]) {
        // In memory, the bytes are widened by loads. In a register, each would be taken out alone.
        for (sum, &exponent) in sums.iter_mut().zip(std::hint::black_box(&self.store(exponents))) {
            *sum += tile_value(exponent);
        }
    }

    /// Writes each lane's bytes together, one lane after another, for as many as `out` has room.
    #[inline(always)]
    fn transpose(self, columns: &[Lanes], out: &mut [u8]) {
        transpose_bytes(columns, out);
    }
}

pub fn transpose_bytes(columns: &[Lanes], out: &mut [u8]) {
    for (lane, row) in (0..LANES).zip(out.chunks_exact_mut(columns.len())) {
        row.iter_mut().zip(columns).for_each(|(byte, column)| *byte = column[lane]);
    }
}

/// Plain loops, for any processor.
#[derive(Clone, Copy)]
pub struct Portable;

#[inline]
fn zip(mut a: Lanes, b: Lanes, combine: impl Fn(u8, u8) -> u8) -> Lanes {
    for lane in 0..LANES {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}

impl Vectors for Portable {
    type Vector = Lanes;

    fn load(self, lanes: &Lanes) -> Lanes {
        *lanes
    }

    fn store(self, vector: Lanes) -> Lanes {
        vector
    }

    fn and(self, a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |a, b| a & b)
    }

    fn or(self, a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |a, b| a | b)
    }

    fn unless(self, mask: Lanes, vector: Lanes) -> Lanes {
        zip(mask, vector, |mask, own| !mask & own)
    }

    fn equal(self, a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |a, b| u8::from(a == b).wrapping_neg())
    }

    fn increment(self, mask: Lanes, vector: Lanes) -> Lanes {
        zip(vector, mask, u8::wrapping_sub)
    }

    fn select(self, mask: Lanes, inside: Lanes, outside: Lanes) -> Lanes {
        self.or(self.and(mask, inside), self.unless(mask, outside))
    }
}
