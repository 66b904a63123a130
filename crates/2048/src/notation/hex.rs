//! The two forms that write a cell as one character.

use tilewright_core::quoted;

use super::rows::{Rows, Size, folded};
use super::token::Token;

/// Up to `h` for 131072, the largest tile of a 4×4 game. Later letters are slips, such as O for 0.
const EXPONENT_DIGITS: u32 = 18;
/// Past the 256 of the largest board, so that a near miss is told what is wrong with it.
const MAX_DIGITS: usize = 1024;

/// Refuses text that looks like either form, when no format was named.
pub fn refuse_unlabelled(text: &str, size: Size) -> Result<(), String> {
    let side = text.len().isqrt();
    let is_square = side >= 2 && side * side == text.len();
    let is_hex = text.chars().all(|digit| digit.is_digit(EXPONENT_DIGITS));
    let fits = size.is_some_and(|(rows, cols)| rows.checked_mul(cols) == Some(text.len()));
    if (is_hex && (is_square || fits)) || after_prefix(text).is_some() {
        return Err(format!(
            "{} looks like hex, which has two orders: set format=hex if the top-left cell comes \
             first, or format=bitboard if it is the lowest nibble",
            quoted(text)
        ));
    }
    Ok(())
}

pub fn exponents(text: &str, size: Size) -> Result<Rows, String> {
    let text = trimmed(text);
    let cells = digits(after_prefix(text).unwrap_or(text), EXPONENT_DIGITS)?;
    let count = cells.len();
    folded(cells, size).map_err(|_| match size {
        Some((rows, cols)) => format!("{count} hex digits make no {rows}×{cols} board"),
        None => format!(
            "{count} hex digits make no square board; 4×4 takes 16, and other shapes need `rows` and `cols`"
        ),
    })
}

pub fn bitboard(text: &str) -> Result<Rows, String> {
    let text = trimmed(text);
    let mut cells = digits(after_prefix(text).unwrap_or(text), 16)?;
    // Without the prefix, a shorter word could as well be decimal.
    let shortest = if after_prefix(text).is_some() { 1 } else { 16 };
    if !(shortest..=16).contains(&cells.len()) {
        return Err(format!(
            "a bitboard is 16 hex digits, or 0x and up to 16, not {}",
            cells.len()
        ));
    }
    cells.reverse();
    cells.resize(16, Token::Number(0));
    folded(cells, None)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|edge: char| edge.is_whitespace() || matches!(edge, '\u{feff}' | '"' | '\''))
}

fn after_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn digits(text: &str, radix: u32) -> Result<Vec<Token>, String> {
    if text.len() > MAX_DIGITS {
        return Err(format!("{} bytes of hex is more than any board needs", text.len()));
    }
    let read = |(number, digit): (usize, char)| match digit.to_digit(radix) {
        Some(exponent) => Ok(Token::Number(exponent.into())),
        None => Err(format!("digit {number}: {digit:?} is not a hex digit")),
    };
    (1..).zip(text.chars()).map(read).collect()
}
