//! The draws of many games at once. A [`GameRng`](crate::GameRng) works out 32 draws when a move of
//! 2048 needs two, and one game's rounds cannot fill a vector register.

/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// The leading 16 bits of a draw in each of several games. They nearly always decide its outcome,
/// and where they do not, the game's own generator must be asked.
#[derive(Clone, Copy)]
pub struct LeadingBits<const N: usize>([u16; N]);

impl<const N: usize> LeadingBits<N> {
    /// Those of the first two draws of `Seed::from(seed).for_move(move_count)`.
    /// It is vectorised inside [`with_best_instructions`](crate::with_best_instructions).
    ///
    /// ```
    /// use tilewright_core::{LeadingBits, Seed};
    ///
    /// let [first, _] = LeadingBits::for_moves(&[7], &[5]);
    /// let throw = Seed::from(7).for_move(5).draw().below(6);
    /// assert_eq!(first.below(&[6]), Some([throw as u8]));
    /// ```
    #[inline(always)]
    pub fn for_moves(seeds: &[u64; N], move_counts: &[u64; N]) -> [Self; 2] {
        // Words of one width in each loop, or the compiler would fill only half of a register.
        let [a, b, c, d] = &mut [[0_u32; N]; 4];
        for lane in 0..N {
            let (seed, stream) = (seeds[lane], move_counts[lane] + 1);
            [a[lane], b[lane]] = [seed as u32, (seed >> 32) as u32];
            [c[lane], d[lane]] = [stream as u32, (stream >> 32) as u32];
        }
        for lane in 0..N {
            [a[lane], b[lane]] = chacha8([a[lane], b[lane]], [c[lane], d[lane]]);
        }
        let mut bits = [Self([0; N]); 2];
        for lane in 0..N {
            [bits[0].0[lane], bits[1].0[lane]] = [(a[lane] >> 16) as u16, (b[lane] >> 16) as u16];
        }
        bits
    }

    /// Each [`Draw::below`](crate::Draw::below), unless the later bits could change one.
    #[inline(always)]
    pub fn below(&self, bounds: &[u8; N]) -> Option<[u8; N]> {
        let (mut numbers, mut is_open) = ([0; N], false);
        for lane in 0..N {
            let (bits, bound) = (self.0[lane], u16::from(bounds[lane]));
            numbers[lane] = ((u32::from(bits) * u32::from(bound)) >> 16) as u8;
            // The later bits add less than the bound to the product.
            is_open |= bits.wrapping_mul(bound) > !bound;
        }
        (!is_open).then_some(numbers)
    }

    /// Each [`Draw::happens`](crate::Draw::happens), unless the later bits could change one.
    #[inline(always)]
    pub fn happens(&self, probability: f64) -> Option<[bool; N]> {
        let (mut outcomes, mut is_open) = ([false; N], false);
        let threshold = (probability * 65536.0) as u16;
        for (outcome, &bits) in outcomes.iter_mut().zip(&self.0) {
            *outcome = bits < threshold;
            is_open |= bits == threshold;
        }
        (!is_open).then_some(outcomes)
    }
}

/// The high words of a stream's first two draws, under a key whose other six words are zero.
#[inline(always)]
fn chacha8(key: [u32; 2], stream: [u32; 2]) -> [u32; 2] {
    let [a, b, c, d] = CONSTANTS;
    let mut state = [a, b, c, d, key[0], key[1], 0, 0, 0, 0, 0, 0, 0, 0, stream[0], stream[1]];
    // Spelt out, since only the innermost loop is vectorised.
    double_round(&mut state);
    double_round(&mut state);
    double_round(&mut state);
    double_round(&mut state);
    [state[1].wrapping_add(b), state[3].wrapping_add(d)]
}

#[inline(always)]
fn double_round(state: &mut [u32; 16]) {
    quarter_round(state, [0, 4, 8, 12]);
    quarter_round(state, [1, 5, 9, 13]);
    quarter_round(state, [2, 6, 10, 14]);
    quarter_round(state, [3, 7, 11, 15]);
    quarter_round(state, [0, 5, 10, 15]);
    quarter_round(state, [1, 6, 11, 12]);
    quarter_round(state, [2, 7, 8, 13]);
    quarter_round(state, [3, 4, 9, 14]);
}

#[inline(always)]
fn quarter_round(state: &mut [u32; 16], [a, b, c, d]: [usize; 4]) {
    mix(state, [a, b, d], 16);
    mix(state, [c, d, b], 12);
    mix(state, [a, b, d], 8);
    mix(state, [c, d, b], 7);
}

#[inline(always)]
fn mix(state: &mut [u32; 16], [sum, term, rotated]: [usize; 3], bits: u32) {
    state[sum] = state[sum].wrapping_add(state[term]);
    state[rotated] = (state[rotated] ^ state[sum]).rotate_left(bits);
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::{Seed, scramble, with_best_instructions};

    #[test]
    fn leading_bits_decide_as_the_whole_draws_or_not_at_all() {
        let mut undecided = [0; 2];
        for round in 0..20_000 {
            let seeds: [u64; 32] = from_fn(|lane| scramble(32 * round + lane as u64));
            let (move_counts, bounds) =
                (from_fn(|lane| (1 << (2 * lane)) - 1), seeds.map(|s| s as u8));
            let probability = [0.0, 0.1, 0.5, 1.0][round as usize % 4];
            let [first, second] = LeadingBits::for_moves(&seeds, &move_counts);
            let (numbers, outcomes) = (first.below(&bounds), second.happens(probability));
            let tuned = with_best_instructions(
                #[inline(always)]
                || LeadingBits::for_moves(&seeds, &move_counts),
            );
            assert_eq!(
                (tuned[0].below(&bounds), tuned[1].happens(probability)),
                (numbers, outcomes)
            );
            for lane in 0..32 {
                let mut rng = Seed::from(seeds[lane]).for_move(move_counts[lane]);
                let (number, outcome) =
                    (rng.draw().below(bounds[lane].into()), rng.happens(probability));
                assert!(numbers.is_none_or(|own| usize::from(own[lane]) == number));
                assert!(outcomes.is_none_or(|own| own[lane] == outcome));
            }
            undecided[0] += u32::from(numbers.is_none());
            undecided[1] += u32::from(outcomes.is_none());
        }
        assert!(undecided.iter().all(|count| (1..2_000).contains(count)), "{undecided:?}");
    }
}
