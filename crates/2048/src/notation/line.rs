//! Splits one line of text into cells.

use super::token::{Token, grouped_tile, without_zero_decimals};

pub const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];
/// Some programs mark the newest tile as `> 2 <`.
const POINTERS: [char; 2] = ['>', '<'];
const QUOTES: [char; 5] = ['"', '“', '”', '„', '`'];

/// A line of tabs is not blank: it is a row of empty fields.
pub fn is_blank(line: &str) -> bool {
    line.chars().all(|mark| mark != '\t' && (mark.is_whitespace() || mark == '\u{1a}'))
}

pub fn rows_in(line: &str) -> impl Iterator<Item = Vec<Token>> {
    // The slash of `n/a` ends no row.
    let is_in_word = |&slash: &usize| {
        line[..slash].ends_with(char::is_alphabetic)
            && line[slash + 1..].starts_with(char::is_alphabetic)
    };
    let slashes = line.match_indices('/').map(|(slash, _)| slash);
    let ends: Vec<_> = slashes.filter(|slash| !is_in_word(slash)).chain([line.len()]).collect();
    let rows =
        ends.into_iter().scan(0, |start, end| Some(&line[std::mem::replace(start, end + 1)..end]));
    rows.filter(|row| !is_blank(row)).map(|row| tokens(&fields(&unquoted(row))))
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
            let words = part.split_whitespace().map(|word| word.trim_matches(POINTERS));
            let words = words.filter(|word| !word.is_empty());
            let words = words.map(|word| word.trim_matches(['\'', '‘', '’']));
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
    const MAX_GROUPS: usize = 5;
    let mut tokens = Vec::new();
    while let Some(first) = fields.first() {
        let joined = (2..=MAX_GROUPS.min(fields.len())).find_map(|count| {
            grouped_tile(fields[..count].iter().copied()).map(|tile| (Token::Number(tile), count))
        });
        let (token, count) = joined.unwrap_or_else(|| (Token::read(first), 1));
        tokens.push(token);
        fields = &fields[count..];
    }
    tokens
}
