//! Sixteen words side by side. A loop over them compiles to a few vector instructions, and the fewer
//! the narrower the words, so the hot paths take the narrowest word that holds the stack.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

pub const LANES: usize = 16;

pub type Lanes<W> = [W; LANES];

/// The [`Lanes`] of an expression: `lanes!(|x| left[x] & right[x])`. Iterators and closures would
/// not always be inlined, and would then miss the instructions that are chosen at run time.
macro_rules! lanes {
    (|$lane:ident| $value:expr) => {
        lanes!($crate::grid::lanes::LANES, |$lane| $value)
    };
    ($count:expr, |$lane:ident| $value:expr) => {{
        let mut lanes = [Default::default(); $count];
        #[allow(clippy::needless_range_loop)]
        for $lane in 0..$count {
            lanes[$lane] = $value;
        }
        lanes
    }};
}
pub(crate) use lanes;

/// A bit for each row of a column, from the bottom.
pub trait Word:
    PrimInt + WrappingAdd + WrappingMul + WrappingSub + Default + AsPrimitive<u64> + AsPrimitive<i32>
{
    const BITS: usize = 8 * size_of::<Self>();

    /// The low bits.
    fn of(bits: u64) -> Self;

    #[inline(always)]
    fn widened(self) -> u64 {
        self.as_()
    }

    /// It wraps, so the caller picks a word that holds the sum. An overflow check would keep a test build
    /// from using vector instructions.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(&other)
    }

    #[inline(always)]
    fn ones(self) -> Self {
        Self::of(self.count_ones().into())
    }

    /// With every row below a set one set too.
    #[inline(always)]
    fn filled_down(self) -> Self {
        let spread =
            |rows: Self, step: usize| if step < Self::BITS { rows | rows >> step } else { rows };
        spread(spread(spread(spread(spread(spread(self, 1), 2), 4), 8), 16), 32)
    }
}

macro_rules! words {
    ($($word:ty)+) => {$(
        impl Word for $word {
            #[inline(always)]
            fn of(bits: u64) -> Self {
                bits.as_()
            }
        }
    )+};
}
words!(u8 u16 u32 u64);

/// Evaluates an expression with `W` as the narrowest word of at least that many rows.
macro_rules! with_word_of {
    ($rows:expr, |$word:ident| $value:expr) => {
        match $rows {
            ..=16 => {
                type $word = u16;
                $value
            }
            17..=32 => {
                type $word = u32;
                $value
            }
            _ => {
                type $word = u64;
                $value
            }
        }
    };
}
pub(crate) use with_word_of;

#[inline(always)]
pub fn is_any<W: Word, const N: usize>(lanes: &[W; N]) -> bool {
    *lanes != [W::zero(); N]
}
