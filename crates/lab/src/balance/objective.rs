//! Points, or rows of attack.

use serde::{Deserialize, Serialize};
use tilewright_blocks::{Blocks, Clear, Points, RuleSet};

/// What a strategy plays for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Score,
    Attack,
}

impl Objective {
    /// Those that the rules pay in.
    pub fn under(rules: &RuleSet) -> impl Iterator<Item = Self> + use<> {
        [Self::Score].into_iter().chain(rules.attack.exists().then_some(Self::Attack))
    }

    /// What the latest placement cleared and earned.
    pub fn earned(self, game: &Blocks) -> Option<(Clear, Points)> {
        let (clear, points) = game.last_clear()?;
        Some((clear, if self == Self::Score { points } else { game.last_attack()? }))
    }

    /// That of its table in the rules.
    pub fn key(self) -> &'static str {
        match self {
            Self::Score => "scoring",
            Self::Attack => "attack",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Attack => "attack",
        }
    }
}
