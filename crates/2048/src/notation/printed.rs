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

/// The innermost lists, as NumPy or a loop over rows prints them. Nothing unless the brackets pair
/// up and every cell is in such a list.
pub fn lists(text: &str) -> Option<Rows> {
    let (mut rows, mut depth, mut is_opened) = (Vec::new(), 0_usize, false);
    for part in text.split_inclusive(['[', ']']) {
        let is_closing = part.ends_with(']');
        let cells = part.strip_suffix(['[', ']'])?.trim();
        match is_opened && is_closing {
            true => rows.push(tokens(cells)),
            false if cells.is_empty() || cells == "," => {}
            false => return None,
        }
        depth = if is_closing { depth.checked_sub(1)? } else { depth + 1 };
        is_opened = !is_closing;
    }
    (depth == 0).then_some(rows)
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
