//! A move with its spawn, as replays and the database hold it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tilewright_core::{GameRng, Lot};
use utoipa::ToSchema;

use super::Direction;
use super::board::Cell;

/// A new tile, at a place counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Twenty48Spawn)]
pub struct Spawn {
    pub row: u8,
    pub col: u8,
    /// 2 or 4.
    pub value: u8,
}

impl Spawn {
    pub fn cell(self) -> Cell {
        Cell { row: self.row, col: self.col }
    }
}

/// A move and the spawn that followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(from = "WrittenStep")]
#[schema(as = Twenty48Step)]
pub struct Step {
    #[serde(rename = "move")]
    pub direction: Direction,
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

impl Step {
    /// The direction, plus 4 if a 4 spawned; then the spawn's row × 16 + its column.
    pub fn to_bytes(self) -> [u8; 2] {
        let Spawn { row, col, value } = self.spawn;
        [self.direction as u8 | (value & 4), row << 4 | col]
    }

    pub fn from_bytes([kind, place]: [u8; 2]) -> Option<Self> {
        let spawn = Spawn { row: place >> 4, col: place & 0xf, value: (kind & 4).max(2) };
        (kind < 8).then_some(Self { direction: Direction::ALL[usize::from(kind & 3)], spawn })
    }
}

/// The chance behind one spawn.
pub struct SpawnDraw {
    /// Picks among the empty cells, row by row.
    pub place: Lot,
    pub is_four: bool,
}

impl SpawnDraw {
    /// The place is drawn first, then the value.
    pub fn new(rng: &mut GameRng, four_probability: f64) -> Self {
        Self { place: rng.lot(), is_four: rng.happens(four_probability) }
    }
}
