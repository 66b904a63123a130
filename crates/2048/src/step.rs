//! A move with its spawn, as a replay holds it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tilewright_core::{Draw, GameRng};

use super::Direction;
use super::board::Cell;

/// A new tile, at a place counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Spawn))]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    /// From the top.
    pub row: u8,
    /// From the left.
    pub col: u8,
    /// 2 or 4.
    pub value: u8,
}

impl Spawn {
    pub(crate) fn cell(self) -> Cell {
        Cell { row: self.row, col: self.col }
    }
}

/// A move and the spawn that followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Step))]
#[serde(from = "WrittenStep")]
pub struct Step {
    /// The way that the tiles slid.
    #[serde(rename = "move")]
    pub direction: Direction,
    /// The tile that then appeared.
    pub spawn: Spawn,
}

/// `bench --positions` adds `board` and `values` to each step, and its replays must read back.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `move` and `spawn`")]
struct WrittenStep {
    #[serde(rename = "move")]
    direction: Direction,
    spawn: Spawn,
    #[serde(default, rename = "board")]
    _board: IgnoredAny,
    #[serde(default, rename = "values")]
    _values: IgnoredAny,
}

impl From<WrittenStep> for Step {
    fn from(WrittenStep { direction, spawn, .. }: WrittenStep) -> Self {
        Self { direction, spawn }
    }
}

/// The chance behind one spawn.
pub struct SpawnDraw {
    /// Picks among the empty cells, row by row.
    pub place: Draw,
    pub is_four: bool,
}

impl SpawnDraw {
    /// The place is drawn first, then the value.
    pub fn new(rng: &mut GameRng, four_probability: f64) -> Self {
        Self { place: rng.draw(), is_four: rng.happens(four_probability) }
    }
}
