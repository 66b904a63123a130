//! Rules as data.

use serde::{Deserialize, Serialize};
use tilewright_core::Bounded;

use super::pieces::WrittenPiece;
use super::scoring::Scoring;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Randomizer {
    /// Each piece once, in any order, and then again.
    Bag,
    Uniform,
    /// Uniform, but a repeat is drawn once more.
    Reroll,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    Srs,
    NoKicks,
    /// Straight down from above.
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum TopOut {
    /// A spawn overlaps, or a piece locks wholly above the field.
    LockOut,
    /// A spawn overlaps.
    BlockOut,
    /// No placement lies wholly inside the field.
    Overflow,
}

/// A whole rule set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksRules))]
#[serde(deny_unknown_fields, expecting = "an object of rules")]
pub struct RuleSet {
    #[cfg_attr(feature = "schema", schema(inline))]
    pub width: Bounded<4, 16>,
    #[cfg_attr(feature = "schema", schema(inline))]
    pub height: Bounded<4, 40>,
    pub pieces: Vec<WrittenPiece>,
    #[cfg_attr(feature = "schema", schema(inline))]
    pub randomizer: Randomizer,
    #[cfg_attr(feature = "schema", schema(inline))]
    pub movement: Movement,
    #[cfg_attr(feature = "schema", schema(inline))]
    pub top_out: TopOut,
    #[cfg_attr(feature = "schema", schema(inline))]
    pub previews: Bounded<0, 32>,
    pub hold: bool,
    /// The game ends after this many pieces.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub max_pieces: Option<Bounded<1, 1_000_000_000_000>>,
    pub scoring: Scoring,
}

impl RuleSet {
    /// Whether a good player's game ends without a further limit, however late.
    pub fn always_ends(&self) -> bool {
        self.max_pieces.is_some() || self.top_out == TopOut::Overflow
    }
}
