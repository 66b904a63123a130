use serde::{Deserialize, Serialize};
use tilewright_core::Invalid;

use super::board::{MAX_SIDE, SIDES};
use super::target::Target;

/// The size of the board, the odds of a spawn, and the tile that wins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Rules))]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The board's height.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub rows: usize,
    /// The board's width.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub cols: usize,
    /// The chance that a spawn is a 4 rather than a 2.
    #[cfg_attr(feature = "schema", schema(minimum = 0, maximum = 1))]
    pub four_probability: f64,
    /// The tile that sets `won`. Play goes on after it.
    pub target: u64,
}

impl Rules {
    /// Those of the original game.
    pub const STANDARD: Self = Self { rows: 4, cols: 4, four_probability: 0.1, target: 2048 };

    /// Refuses a size, odds or target that is out of range.
    pub fn checked(self) -> Result<Self, Invalid> {
        checked_side("rows", self.rows)?;
        checked_side("cols", self.cols)?;
        let Self { four_probability, target, .. } = self;
        if !(0.0..=1.0).contains(&four_probability) {
            return Err(Invalid::rules(format!(
                "four_probability: {four_probability} is not from 0 to 1"
            )));
        }
        Target::try_from(target).map_err(|why| why.within("target"))?;
        Ok(self)
    }

    /// The chances that a spawn is a 2 and that it is a 4.
    pub(crate) fn odds(&self) -> [f64; 2] {
        [1.0 - self.four_probability, self.four_probability]
    }
}

pub fn checked_side(field: &str, side: usize) -> Result<usize, Invalid> {
    if SIDES.contains(&side) {
        Ok(side)
    } else {
        Err(Invalid::rules(format!("{field}: {side} is not from 2 to {MAX_SIDE}")))
    }
}
