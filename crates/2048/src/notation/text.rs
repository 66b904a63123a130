//! Boards as text: typed by hand, saved by a spreadsheet, or drawn with borders.

use super::layout::{board_rows, without_margins};
use super::token::{grouped_tile, without_zero_decimals};
use super::{Rows, Token, hex, square};

/// The picture of the largest board with the largest tiles takes 18 KB.
const MAX_BYTES: usize = 32 << 10;
pub const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];
const QUOTES: [char; 5] = ['"', '“', '”', '„', '`'];
/// Nothing below a closed frame is part of the board, so our own reports read back.
const BOTTOM_CORNERS: [char; 4] = ['└', '╚', '╰', '┗'];

pub fn rows(text: &str) -> Result<Rows, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("{} bytes of text is more than any board needs", text.len()));
    }
    hex::refuse_unlabelled(text.trim())?;
    let lines: Vec<_> = text
        .split(['\n', '\r'])
        .take_while(|line| !line.trim_start().starts_with(BOTTOM_CORNERS))
        .filter(|line| !is_blank(line) && !line.starts_with("```"))
        .collect();
    let mut rows = board_rows(&lines);
    if rows.len() == 1 { square(rows.remove(0)) } else { without_margins(rows) }
}

/// A line of tabs is not blank: it is a row of empty fields.
fn is_blank(line: &str) -> bool {
    line.chars().all(|mark| mark != '\t' && (mark.is_whitespace() || mark == '\u{1a}'))
}

pub fn rows_in(line: &str) -> impl Iterator<Item = Vec<Token>> {
    line.split('/').filter(|row| !is_blank(row)).map(|row| tokens(&fields(&unquoted(row))))
}

pub fn unquoted(row: &str) -> String {
    row.replace(QUOTES, "")
}

/// The row must be [`unquoted`].
pub fn fields(row: &str) -> Vec<&str> {
    let framed = row.trim().strip_prefix(BARS).and_then(|inner| inner.strip_suffix(BARS));
    let row = framed.unwrap_or(row);
    let is_divider = |mark: char| mark == ';' || mark == '\t' || BARS.contains(&mark);
    // Where something else parts the cells, `2,00` is a 2 with a decimal comma.
    let decimal_commas = row.contains(is_divider);
    // A tab after a comma or beside a bar only lines cells up.
    let tabs_pad = row.contains(|mark| mark != '\t' && is_divider(mark)) || row.contains(",\t");

    let mut fields = Vec::new();
    for cell in row.split(|mark| is_divider(mark) && !(tabs_pad && mark == '\t')) {
        let has_decimals = decimal_commas && !cell.contains('\t') && cell.matches(',').count() == 1;
        let cell = if has_decimals { without_zero_decimals(cell.trim(), ',') } else { cell };
        for part in cell.split(',') {
            let words = part.split_whitespace().map(|word| word.trim_matches(['\'', '‘', '’']));
            let before = fields.len();
            fields.extend(words.map(|word| without_zero_decimals(word, '.')));
            if fields.len() == before {
                fields.push("");
            }
        }
    }
    fields
}

/// Reads fields, joining those that a thousands separator split: `1,024` or `16 384`.
fn tokens(mut fields: &[&str]) -> Vec<Token> {
    const MOST_GROUPS: usize = 5;
    let mut tokens = Vec::new();
    while let Some(first) = fields.first() {
        let joined = (2..=MOST_GROUPS.min(fields.len())).find_map(|count| {
            grouped_tile(fields[..count].iter().copied()).map(|tile| (Token::Number(tile), count))
        });
        let (token, count) = joined.unwrap_or_else(|| (Token::read(first), 1));
        tokens.push(token);
        fields = &fields[count..];
    }
    tokens
}
