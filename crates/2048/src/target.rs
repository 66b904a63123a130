//! A tile that a player wants to make.

use std::fmt;

use serde::{Deserialize, Serialize};
use tilewright_core::Invalid;

use crate::Board;
use crate::board::{MAX_INPUT_EXPONENT, tile_value};

/// A tile to make. Any larger tile counts too.
///
/// ```
/// use tilewright_2048::Target;
///
/// assert_eq!(Target::after(&"4096,2/0,0".parse()?), Target::try_from(8192)?);
/// assert!(Target::try_from(1000).is_err());
/// # Ok::<(), tilewright_2048::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Target(pub(crate) u8);

impl Target {
    /// That of the original game.
    pub const STANDARD: Self = Self(11);

    /// 2048, or twice the board's largest tile if that is more.
    pub fn after(board: &Board) -> Self {
        Self::twice_largest(board).max(Self::STANDARD)
    }

    pub(crate) fn twice_largest(board: &Board) -> Self {
        Self(1 + board.exponents().iter().copied().fold(1, u8::max))
    }

    pub(crate) fn tile(self) -> u64 {
        tile_value(self.0)
    }

    pub(crate) fn is_on(self, board: &Board) -> bool {
        board.largest_tile() >= self.tile()
    }

    /// The spawn that brings the tiles' sum up to a target needs one cell, and the tiles before it
    /// at least one for each power of two from 4 to half the target.
    pub(crate) fn is_too_large_for(self, board: &Board) -> bool {
        board.tile_sum() < self.tile() && usize::from(self.0) > board.exponents().len() + 1
    }
}

impl TryFrom<u64> for Target {
    type Error = Invalid;

    fn try_from(tile: u64) -> Result<Self, Invalid> {
        if tile.is_power_of_two() && (4..=tile_value(MAX_INPUT_EXPONENT)).contains(&tile) {
            return Ok(Self(tile.ilog2() as u8));
        }
        Err(Invalid::rules(format!(
            "{tile} is not a power of two from 4 to 2^{MAX_INPUT_EXPONENT}"
        )))
    }
}

impl From<Target> for u64 {
    fn from(target: Target) -> Self {
        target.tile()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.tile().fmt(out)
    }
}
