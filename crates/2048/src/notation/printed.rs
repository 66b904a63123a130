//! Boards as programs print them: in brackets, but not always as JSON, and often among other text.

use super::rows::Rows;
use super::token::Token;

/// The part from the first bracket to the last, if all the rest is words, comments or fences.
pub fn bracketed(text: &str) -> Option<&str> {
    let (start, end) = (text.find(['[', '{'])?, text.rfind([']', '}'])? + 1);
    let mut around = text[..start].split(['\n', '\r']).chain(text[end..].split(['\n', '\r']));
    text.get(start..end).filter(|_| around.all(holds_no_row))
}

fn holds_no_row(line: &str) -> bool {
    let has_word = line.split(|mark: char| !mark.is_alphabetic()).any(|word| word.len() > 1);
    let is_comment = ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    has_word || is_comment || !line.contains(|mark: char| mark.is_ascii_digit())
}

/// The rows, as NumPy or a loop prints them: lists one after another, with one pair of brackets or
/// none around them all. Several boards are refused, since they would read as one tall board.
pub fn lists(text: &str) -> Option<Rows> {
    let inner = text.strip_prefix('[')?.strip_suffix(']')?.trim().trim_end_matches(',');
    let rows = if inner.starts_with('[') { inner } else { text };
    let row = |list: &str| {
        let list = list.trim_start_matches(|mark: char| mark == ',' || mark.is_whitespace());
        let cells = list.strip_prefix('[')?.strip_suffix(']')?;
        (!cells.contains('[')).then(|| tokens(cells.trim()))
    };
    rows.split_inclusive(']').map(row).collect()
}

fn tokens(cells: &str) -> Vec<Token> {
    let cells = cells.strip_suffix(',').unwrap_or(cells);
    match cells.contains(',') {
        true => cells.split(',').map(token).collect(),
        false => cells.split_whitespace().map(token).collect(),
    }
}

fn token(cell: &str) -> Token {
    match cell.trim().trim_matches(['\'', '"']) {
        "None" | "null" => Token::Blank,
        // NumPy writes 2.0 as `2.`.
        cell => Token::read(cell.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(cell)),
    }
}
