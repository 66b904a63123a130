//! A piece as a rule set writes it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::{Invalid, quoted};

use super::kicks::Kicks;
use crate::grid::cells::{Cell, Cells, LONGEST_SIDE};
use crate::grid::piece::{Name, Piece, STANDARD, Turn};

/// One of I, O, T, S, Z, J and L, or any polyomino of up to 8 cells a side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPiece))]
#[serde(untagged, try_from = "Value")]
pub enum WrittenPiece {
    /// By its letter.
    Standard(String),
    /// By its name and shape.
    Custom(Drawing),
}

/// A piece of the designer's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksCustomPiece))]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    /// Up to 16 letters, digits, hyphens and underscores.
    name: String,
    /// As it spawns: rows of `#` and `.`, top first.
    shape: Vec<String>,
}

/// serde's own reading of an untagged enum would not say what is wrong.
impl TryFrom<Value> for WrittenPiece {
    type Error = Invalid;

    fn try_from(value: Value) -> Result<Self, Invalid> {
        match value {
            Value::String(name) => Ok(Self::Standard(name)),
            Value::Object(_) => serde_path_to_error::deserialize(value)
                .map(Self::Custom)
                .map_err(|error| Invalid::rules(error.to_string())),
            _ => Err(Invalid::rules(
                "expected a piece's letter, or an object with `name` and `shape`",
            )),
        }
    }
}

impl WrittenPiece {
    pub(super) fn build(
        &self,
        kicks: Option<&Kicks>,
        has_half_turn: bool,
    ) -> Result<Piece, String> {
        let (name, rows) = match self {
            Self::Standard(name) => STANDARD
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
                .map(|&(name, rows)| (name, rows.to_vec()))
                .ok_or_else(|| {
                    let hint = "give any other piece a `name` and a `shape`";
                    format!("{} is not one of I, O, T, S, Z, J, L; {hint}", quoted(name))
                })?,
            Self::Custom(Drawing { name, shape }) => {
                (name.as_str(), shape.iter().map(String::as_str).collect())
            }
        };
        let shape = shape_of(&rows).map_err(|why| format!("shape: {why}"))?;
        let is_standard =
            STANDARD.iter().any(|&(own, rows)| own == name && shape_of(rows) == Ok(shape));
        let kicks = |from, turn| {
            let listed = kicks.map(|own| own.of(name, is_standard && name == "I", from, turn));
            (turn != Turn::Half || has_half_turn).then(|| listed.unwrap_or_default())
        };
        Ok(Piece::new(checked_name(name)?, shape, is_standard, kicks))
    }
}

fn checked_name(name: &str) -> Result<Name, String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    Name::from(name).ok().filter(|_| is_plain && !name.is_empty()).ok_or_else(|| {
        format!("name: {} is not 1 to 16 letters, digits, hyphens and underscores", quoted(name))
    })
}

fn shape_of(rows: &[&str]) -> Result<Cells, String> {
    if rows.len() > LONGEST_SIDE || rows.iter().any(|row| row.chars().count() > LONGEST_SIDE) {
        return Err(format!("it is over {LONGEST_SIDE} cells a side"));
    }
    let mut cells = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let (number, width) = (index + 1, row.chars().count());
        if width != rows[0].len() && index > 0 {
            return Err(format!("row {number} has {width} cells, but row 1 has {}", rows[0].len()));
        }
        for (x, mark) in (0..).zip(row.chars()) {
            match mark {
                '.' => {}
                '#' | 'A'..='Z' | 'a'..='z' => cells.push([x, (rows.len() - number) as u8]),
                _ => {
                    return Err(format!(
                        "row {number} has {mark:?}; write `#` for a cell and `.` for a gap"
                    ));
                }
            }
        }
    }
    match cells.as_slice() {
        [] => Err("it has no cell".into()),
        _ if !is_connected(cells.clone()) => {
            Err("its cells are not all joined edge to edge".into())
        }
        _ => Ok(Cells::from(cells).at(0, 0)),
    }
}

fn is_connected(mut apart: Vec<Cell>) -> bool {
    let mut frontier = Vec::from_iter(apart.pop());
    while let Some([x, y]) = frontier.pop() {
        frontier
            .extend(apart.extract_if(.., |cell| cell[0].abs_diff(x) + cell[1].abs_diff(y) == 1));
    }
    apart.is_empty()
}
