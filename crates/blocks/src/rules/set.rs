//! Rules as data.

use serde::{Deserialize, Serialize};
use tilewright_core::Bounded;

use super::attack::{Attack, Garbage};
use super::kicks::Kicks;
use super::pieces::WrittenPiece;
use super::scoring::{Scoring, Spin};

/// What points are multiplied by.
pub type Level = Bounded<1, 1_000_000_000>;

/// How the next piece is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Randomizer {
    /// Each piece once, in any order, and then again.
    Bag,
    /// Any piece, with equal odds.
    Uniform,
    /// Uniform, but a repeat is drawn once more.
    Reroll,
}

/// How a piece gets to its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    /// Shifts, soft drops, and the turns of the Super Rotation System.
    Srs,
    /// The same, but a turn that does not fit fails.
    NoKicks,
    /// Straight down from above.
    Drop,
}

/// What ends a game.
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
    /// Of the field, in cells.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub width: Bounded<4, 16>,
    /// Of the field, in cells.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub height: Bounded<4, 40>,
    /// From 1 to 64.
    pub pieces: Vec<WrittenPiece>,
    /// How the next piece is drawn.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub randomizer: Randomizer,
    /// How a piece gets to its place.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub movement: Movement,
    /// What ends a game.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub top_out: TopOut,
    /// How many coming pieces are shown.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub previews: Bounded<0, 32>,
    /// Whether a piece can be put by.
    pub hold: bool,
    /// The game ends after this many pieces.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub max_pieces: Option<Bounded<1, 1_000_000_000_000>>,
    /// What each kind of clear earns.
    pub scoring: Scoring,
    /// The game ends once this many rows have been cleared.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub goal_rows: Option<Bounded<1, 1_000_000_000_000>>,
    /// The level that a game starts at.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub start_level: Level,
    /// Whether a piece can turn by half at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half_turn: bool,
    /// Which kicks the pieces have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kicks: Kicks,
    /// The spin of a piece other than T that is turned into a place from which it cannot move.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_spin: Spin,
    /// The rows that each kind of clear sends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack: Attack,
    /// How incoming rows arrive and rise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub garbage: Garbage,
}

/// Such keys are left out, so that rules which need none of them are written alike by every release.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl RuleSet {
    /// Whether a good player's game ends without a further limit, however late.
    pub fn always_ends(&self) -> bool {
        self.max_pieces.or(self.goal_rows).is_some() || self.top_out == TopOut::Overflow
    }
}
