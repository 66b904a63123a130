//! A board in any notation, and its check.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::Invalid;

use super::format::Format;
use super::rows::{Rows, Size};
use super::token::Token;
use super::{hex, json};
use crate::board::{Board, MAX_INPUT_EXPONENT, MAX_SIDE, SIDES, tile_value};

/// A board: rows of tiles, top first; a flat list, if square; text such as `2,4/0,0`; or the
/// original game's saved `gameState`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = Twenty48Board, examples("2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8")))]
pub struct WrittenBoard(pub Value);

/// Reads tile values in any of the forms that [`WrittenBoard`] takes.
impl FromStr for Board {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        WrittenBoard(text.into()).read(None)
    }
}

impl From<&Board> for WrittenBoard {
    fn from(board: &Board) -> Self {
        Self(board.values().into())
    }
}

impl WrittenBoard {
    /// The board, or where and why it is none. The default format is tile values.
    pub fn read(&self, format: Option<Format>) -> Result<Board, Invalid> {
        self.read_sized(format, None)
    }

    /// The same, but a flat list of cells is folded to `size` if it has that many.
    pub(crate) fn read_sized(&self, format: Option<Format>, size: Size) -> Result<Board, Invalid> {
        let format = format.unwrap_or_default();
        let rows = match (format, &self.0) {
            (Format::Hex, Value::String(text)) => hex::exponents(text, size),
            (Format::Bitboard, Value::String(text)) => hex::bitboard(text),
            (Format::Hex | Format::Bitboard, _) => {
                Err("in this format the board is a string of hex digits".into())
            }
            (_, value) => json::rows(value, format, size),
        };
        rows.and_then(|rows| board_of(&rows, format)).map_err(Invalid::board)
    }
}

fn board_of(rows: &Rows, format: Format) -> Result<Board, String> {
    let width = rows.first().ok_or("the board has no rows")?.len();
    // A stray word is the likelier cause of a ragged row, so it is named first.
    for (row, cells) in (1..).zip(rows) {
        if let Some((column, Token::Other(text))) =
            (1..).zip(cells).find(|(_, cell)| matches!(cell, Token::Other(_)))
        {
            return Err(format!("row {row}, column {column}: {text} is not a tile"));
        }
    }
    if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.len() != width) {
        return Err(format!("row {number} has {} cells, but row 1 has {width}", row.len()));
    }
    if !SIDES.contains(&rows.len()) || !SIDES.contains(&width) {
        return Err(format!(
            "the board is {}×{width}, but each side must be from 2 to {MAX_SIDE}",
            rows.len()
        ));
    }
    let mut board = Board::empty(rows.len(), width);
    for (index, token) in rows.iter().flatten().enumerate() {
        board.exponents_mut()[index] = exponent_of(token, format).map_err(|why| {
            let all_exponents =
                rows.iter().flatten().all(|token| exponent_of(token, Format::Exponents).is_ok());
            let hint = if all_exponents {
                "; if the cells are exponents, set format=exponents"
            } else {
                ""
            };
            format!("row {}, column {}: {why}{hint}", index / width + 1, index % width + 1)
        })?;
    }
    Ok(board)
}

fn exponent_of(token: &Token, format: Format) -> Result<u8, String> {
    let largest = MAX_INPUT_EXPONENT;
    match (token, format) {
        (Token::Blank | Token::Number(0), _) => Ok(0),
        (Token::Other(text), _) => Err(format!("{text} is not a tile")),
        (&Token::Number(value), Format::Values) => match value {
            1 => Err("1 is not a tile; the smallest is 2".into()),
            _ if !value.is_power_of_two() => Err(format!("{value} is not a power of two")),
            _ if value > tile_value(largest) => {
                Err(format!("{value} is above the largest tile, 2^{largest}"))
            }
            _ => Ok(value.ilog2() as u8),
        },
        (&Token::Number(exponent), _) if exponent <= largest.into() => Ok(exponent as u8),
        (Token::Number(exponent), _) => {
            Err(format!("{exponent} is above the largest exponent, {largest}"))
        }
    }
}
