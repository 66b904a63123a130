//! Boards as JSON: rows, a flat list, a saved game, or a string that holds any form.

use serde_json::{Map, Value};
use tilewright_core::limit_json_values;

use super::format::Format;
use super::rows::{Rows, Size, folded, folded_if_flat};
use super::token::Token;
use super::{printed, text};

/// Each layer of quotes costs a pass over the text.
const MAX_QUOTINGS: usize = 4;

fn rows_in_string(written: &str, format: Format, size: Size) -> Result<Rows, String> {
    let mut written = written.trim_start_matches('\u{feff}').to_owned();
    // Browsers' tools copy a saved game as a quoted string, escapes and all.
    for _ in 0..MAX_QUOTINGS {
        let Ok(inner) = serde_json::from_str::<String>(&written) else { break };
        written = inner.trim_start_matches('\u{feff}').to_owned();
    }
    let opens_as_json = written.trim_start().starts_with(['[', '{']);
    let Some(code) = printed::bracketed(&written).or(opens_as_json.then_some(&written)) else {
        return text::rows(&written, size);
    };
    limit_json_values(code.as_bytes()).map_err(|why| why.detail)?;
    match serde_json::from_str(code) {
        Ok(inner) => rows(&inner, format, size),
        Err(error) => {
            let lists =
                Some(code).filter(|code| code.len() <= text::MAX_BYTES).and_then(printed::lists);
            let not_json = || format!("the board starts like JSON, but is not: {error}");
            folded_if_flat(lists.ok_or_else(not_json)?, size)
        }
    }
}

pub fn rows(value: &Value, format: Format, size: Size) -> Result<Rows, String> {
    match value {
        Value::String(written) => rows_in_string(written, format, size),
        Value::Array(items) if items.is_empty() => Ok(Vec::new()),
        Value::Array(items) if !items.iter().any(Value::is_array) => folded(tokens(items), size),
        Value::Array(items) => lists(items, "row").map(|row| row.map(tokens)).collect(),
        Value::Object(_) if format != Format::Values => {
            Err("a saved game holds tile values; leave `format` out".into())
        }
        Value::Object(fields) => saved_game(fields),
        _ => Err(format!("a board is rows of tiles, text or a saved game, not {value}")),
    }
}

fn lists<'a>(
    items: &'a [Value],
    noun: &'a str,
) -> impl Iterator<Item = Result<&'a [Value], String>> {
    (1..).zip(items).map(move |(number, item)| {
        item.as_array().map(Vec::as_slice).ok_or_else(|| format!("{noun} {number} is not a list"))
    })
}

fn tokens(cells: &[Value]) -> Vec<Token> {
    cells.iter().map(token).collect()
}

fn token(cell: &Value) -> Token {
    match cell {
        Value::Null => Token::Blank,
        Value::String(text) => Token::read(text),
        Value::Number(number) => Token::of_number(number),
        Value::Bool(flag) => Token::Other(flag.to_string()),
        Value::Array(_) => Token::Other("a list".into()),
        Value::Object(_) => Token::Other("an object".into()),
    }
}

/// The original game's `gameState`, whose `cells` are columns; or one of our own states.
fn saved_game(fields: &Map<String, Value>) -> Result<Rows, String> {
    let grid = match (fields.get("grid"), fields.get("board")) {
        (Some(grid), _) => grid,
        (None, Some(board)) if board.is_array() => return rows(board, Format::Values, None),
        _ => return Err("an object is read as a saved game, but this one has no `grid`".into()),
    };
    let cells = grid["cells"].as_array().ok_or("the saved game has no list at `grid.cells`")?;
    let columns: Vec<_> = lists(cells, "grid.cells: column").collect::<Result<_, _>>()?;
    let side = columns.len();
    if let Some((number, column)) = (1..).zip(&columns).find(|(_, column)| column.len() != side) {
        return Err(format!("grid.cells: column {number} has {} cells, not {side}", column.len()));
    }
    if !grid["size"].is_null() && token(&grid["size"]) != Token::Number(side as u64) {
        return Err(format!("grid.size does not match the {side} columns of grid.cells"));
    }
    let tile = |cell: &Value| token(cell.get("value").unwrap_or(cell));
    Ok((0..side).map(|row| columns.iter().map(|column| tile(&column[row])).collect()).collect())
}
