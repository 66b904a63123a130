//! The small shifts that let a blocked turn succeed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilewright_core::quoted;

use crate::grid::piece::{MAX_KICKS, Offset, Turn};

/// In cells, along each axis.
const LONGEST_KICK: i32 = 3;
/// Stands for every piece that has no table of its own for a turn.
const ANY_PIECE: &str = "*";

/// The kicks of a clockwise turn from north, east, south and west.
type Table = [[Offset; 4]; 4];
pub const SRS: Table = [
    [[-1, 0], [-1, 1], [0, -2], [-1, -2]],
    [[1, 0], [1, -1], [0, 2], [1, 2]],
    [[1, 0], [1, 1], [0, -2], [1, -2]],
    [[-1, 0], [-1, -1], [0, 2], [-1, 2]],
];
pub const SRS_OF_I: Table = [
    [[-2, 0], [1, 0], [-2, -1], [1, 2]],
    [[-1, 0], [2, 0], [-1, 2], [2, -1]],
    [[2, 0], [-1, 0], [2, 1], [-1, -2]],
    [[1, 0], [-2, 0], [1, -2], [-2, 1]],
];
const SRS_PLUS_OF_I: Table = [
    [[1, 0], [-2, 0], [-2, -1], [1, 2]],
    [[-1, 0], [2, 0], [-1, 2], [2, -1]],
    [[2, 0], [-1, 0], [2, 1], [-1, -2]],
    [[1, 0], [-2, 0], [1, -2], [-2, 1]],
];
const HALF_TURN: [[Offset; 5]; 4] = [
    [[0, 1], [1, 1], [-1, 1], [1, 0], [-1, 0]],
    [[1, 0], [1, 2], [1, 1], [0, 2], [0, 1]],
    [[0, -1], [-1, -1], [1, -1], [-1, 0], [1, 0]],
    [[-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]],
];

/// The kicks of the I's quarter turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
enum KicksOfI {
    #[default]
    Srs,
    /// The same to the left as to the right.
    SrsPlus,
}

/// The kicks of half turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
enum HalfTurnKicks {
    None,
    /// One kick, of one cell.
    Short,
    /// Five kicks, and for the I only the short one.
    #[default]
    SrsPlus,
}

/// Which kicks the pieces have, if their `movement` is `srs`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksKicks))]
#[serde(default, deny_unknown_fields, expecting = "an object of kick tables")]
pub struct Kicks {
    #[cfg_attr(feature = "schema", schema(inline))]
    i: KicksOfI,
    #[cfg_attr(feature = "schema", schema(inline))]
    half_turn: HalfTurnKicks,
    /// Kicks in place of those: by a piece's name or `*`, and then by a turn such as `NE`.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    own: BTreeMap<String, BTreeMap<String, Vec<Offset>>>,
}

fn turn_name(from: usize, turn: Turn) -> String {
    [from, turn.after(from)].map(|facing| ['N', 'E', 'S', 'W'][facing]).iter().collect()
}

impl Kicks {
    /// Refuses a table that is too long, or is for no turn.
    pub(super) fn check(&self) -> Result<(), String> {
        for (piece, tables) in &self.own {
            for (name, kicks) in tables {
                let is_turn =
                    (0..4).any(|from| Turn::ALL.iter().any(|&turn| turn_name(from, turn) == *name));
                let is_short = |shift: &i32| (-LONGEST_KICK..=LONGEST_KICK).contains(shift);
                let why = if !is_turn {
                    "a turn is named by two of N, E, S and W, such as NE".into()
                } else if kicks.len() > MAX_KICKS || !kicks.as_flattened().iter().all(is_short) {
                    format!(
                        "give up to {MAX_KICKS} kicks, of at most {LONGEST_KICK} cells each way"
                    )
                } else {
                    continue;
                };
                return Err(format!("{}: {}: {why}", quoted(piece), quoted(name)));
            }
        }
        Ok(())
    }

    /// Whether every quarter turn has the kicks of SRS.
    #[inline(always)]
    pub(crate) fn are_srs(&self) -> bool {
        self.i == KicksOfI::Srs && self.own.is_empty()
    }

    /// The names of the pieces that have tables of their own.
    pub(super) fn pieces(&self) -> impl Iterator<Item = &str> {
        self.own.keys().map(String::as_str).filter(|&name| name != ANY_PIECE)
    }

    /// What a turn tries, in order, when it does not fit in place.
    pub(super) fn of(&self, name: &str, is_i: bool, from: usize, turn: Turn) -> Vec<Offset> {
        let own = |piece| self.own.get(piece)?.get(&turn_name(from, turn));
        if let Some(kicks) = own(name).or_else(|| own(ANY_PIECE)) {
            return kicks.clone();
        }
        let table = match self.i {
            _ if !is_i => SRS,
            KicksOfI::Srs => SRS_OF_I,
            KicksOfI::SrsPlus => SRS_PLUS_OF_I,
        };
        match (turn, self.half_turn) {
            (Turn::Clockwise, _) => table[from].into(),
            (Turn::Anticlockwise, _) if table == SRS_OF_I => {
                table[turn.after(from)].map(|[dx, dy]| [-dx, -dy]).into()
            }
            (Turn::Anticlockwise, _) => table[(4 - from) % 4].map(|[dx, dy]| [-dx, dy]).into(),
            (Turn::Half, HalfTurnKicks::None) => Vec::new(),
            (Turn::Half, HalfTurnKicks::SrsPlus) if !is_i => HALF_TURN[from].into(),
            (Turn::Half, _) => HALF_TURN[from][..1].into(),
        }
    }
}
