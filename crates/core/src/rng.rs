//! Seeded chance. Seeds must give the same games in every release, so each draw is defined here
//! rather than by `rand`, whose range sampling changes, and is pinned by golden games.

use std::f64::consts::TAU;
use std::fmt;
use std::str::FromStr;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Deserializer, de};
use sha2::{Digest, Sha256};

use crate::Invalid;

/// The key of a game's generator. It has no `Debug` or `Serialize`, so it cannot leak by accident.
///
/// ```
/// use tilewright_core::Seed;
///
/// let throw = |seed: Seed| seed.for_move(0).draw().below(6);
/// assert_eq!(throw(Seed::from(7)), throw("7".parse()?));
/// # Ok::<(), tilewright_core::Invalid>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seed(pub [u8; 32]);

impl Seed {
    /// From the operating system.
    pub fn random() -> Self {
        let mut key = [0; 32];
        getrandom::fill(&mut key).expect("the operating system supplies random bytes");
        Self(key)
    }

    /// The draws that set a game up.
    #[inline]
    pub fn for_start(&self) -> GameRng {
        self.stream(0)
    }

    /// The draws that follow a move, given how many moves stand before it.
    #[inline]
    pub fn for_move(&self, move_count: u64) -> GameRng {
        self.stream(move_count + 1)
    }

    #[inline]
    fn stream(&self, number: u64) -> GameRng {
        let mut generator = ChaCha8Rng::from_seed(self.0);
        generator.set_stream(number);
        GameRng(generator)
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&number.to_le_bytes());
        Self(key)
    }
}

impl FromStr for Seed {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<u64>() {
            Ok(number) if number.to_string() == text => Ok(number.into()),
            _ if text.is_empty() => Err(Invalid::request("a seed cannot be empty")),
            _ => Ok(Self(Sha256::digest(text).into())),
        }
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberOrText)
    }
}

struct NumberOrText;

impl de::Visitor<'_> for NumberOrText {
    type Value = Seed;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a whole number from 0 to 2^64 - 1, or a string")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Seed, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Seed, E> {
        text.parse().map_err(E::custom)
    }
}

/// The draws of one step of one game.
pub struct GameRng(ChaCha8Rng);

impl GameRng {
    /// A draw from a range, whose bound can come later.
    #[inline]
    pub fn draw(&mut self) -> Draw {
        Draw(self.0.next_u64())
    }

    /// The two draws of a game's `nth` deal, whichever step this is. They are the start's draws
    /// number 2n and 2n + 1, for a game whose chance is one sequence that moves take from unevenly.
    #[inline]
    pub fn draws_of_deal(&mut self, nth: u64) -> [Draw; 2] {
        self.pair(0, nth)
    }

    /// The same for the `nth` event of another `kind`, from a stream that no step uses.
    #[inline]
    pub fn draws_of_event(&mut self, kind: u8, nth: u64) -> [Draw; 2] {
        self.pair(u64::MAX - u64::from(kind), nth)
    }

    #[inline]
    fn pair(&mut self, stream: u64, nth: u64) -> [Draw; 2] {
        let word = 4 * u128::from(nth);
        // Seeking discards the block in hand, which deals in a row can share.
        if self.0.get_stream() != stream || self.0.get_word_pos() != word {
            self.0.set_stream(stream);
            self.0.set_word_pos(word);
        }
        [self.draw(), self.draw()]
    }

    /// Never true at 0 and always true at 1.
    #[inline]
    pub fn happens(&mut self, probability: f64) -> bool {
        self.draw().happens(probability)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        fraction(self.0.next_u64())
    }

    /// From the standard normal distribution. It may differ between platforms, so no game uses it.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.unit()).ln()).sqrt() * (TAU * self.unit()).cos()
    }
}

/// Random bits, to be scaled to a range.
#[derive(Clone, Copy)]
pub struct Draw(u64);

impl Draw {
    /// A number in `0..bound`, uniform to within `bound` parts in 2^64.
    #[inline]
    pub fn below(self, bound: usize) -> usize {
        ((u128::from(self.0) * bound as u128) >> 64) as usize
    }

    /// Never true at 0 and always true at 1.
    #[inline]
    pub fn happens(self, probability: f64) -> bool {
        fraction(self.0) < probability
    }
}

/// Evenly spread bits as a number from 0 up to, but not including, 1.
#[inline]
pub fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

/// Mixes bits for hashing (the SplitMix64 finaliser). It is one-to-one, and not secret.
#[inline]
pub const fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_chacha8() {
        // The published first eight bytes of ChaCha8's key stream for an all-zero key and nonce.
        let bytes = Seed::from(0).for_start().0.next_u64().to_le_bytes();
        assert_eq!(bytes, [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn a_number_and_its_text_are_one_seed() {
        let read = |json| serde_json::from_str::<Seed>(json).unwrap();
        assert!(read("7") == read("\"7\""));
        assert!(read("18446744073709551615") == read("\"18446744073709551615\""));
        assert!(read("7") != read("\"007\""));
    }

    #[test]
    fn draws_are_evenly_spread() {
        let seed = Seed::from(1);
        let mut counts = [0; 6];
        let mut rare = 0;
        for move_count in 0..60_000 {
            let mut rng = seed.for_move(move_count);
            counts[rng.draw().below(6)] += 1;
            rare += i32::from(rng.happens(0.1));
        }
        assert!(counts.iter().all(|count| (9_650..10_350).contains(count)), "{counts:?}");
        assert!((5_700..6_300).contains(&rare), "{rare}");
    }
}
