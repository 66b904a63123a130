//! Boards as text: typed by hand, saved by a spreadsheet, or drawn with borders.

use super::token::{grouped_tile, without_zero_decimals};
use super::{Rows, Token, hex, square};

/// The picture of the largest board with the largest tiles takes 18 KB.
const MAX_BYTES: usize = 32 << 10;
const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];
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
        .filter(|line| !is_blank(line) && !is_border(line))
        .collect();
    let Some((last, earlier)) = lines.split_last() else { return Ok(Vec::new()) };

    let width = rows_in(last).last().map_or(0, |row| row.len());
    let titles = earlier.iter().take_while(|line| is_title(line, width)).count();
    let mut rows: Rows = lines[titles..].iter().flat_map(|line| rows_in(line)).collect();
    // The game's name alone is a title too, where it cannot be a row.
    if rows.len() > 1 && rows[0] == [Token::Number(2048)] && rows.len() == width + 1 {
        rows.remove(0);
    }
    if rows.len() == 1 { square(rows.remove(0)) } else { Ok(without_margins(rows)) }
}

/// A line of tabs is not blank: it is a row of empty fields.
fn is_blank(line: &str) -> bool {
    line.chars().all(|mark| mark != '\t' && (mark.is_whitespace() || mark == '\u{1a}'))
}

/// `+--+--+` and `|:--|--:|` are borders; `- - -` and `|-|-|` are rows of empty cells.
fn is_border(line: &str) -> bool {
    let is_box = |mark: char| ('\u{2500}'..='\u{257f}').contains(&mark) && !BARS.contains(&mark);
    let drawn = |mark: char| is_box(mark) || BARS.contains(&mark) || "+-=_:~* \t".contains(mark);
    let has_rule = ["--", "___", ":-", "-:"].iter().any(|rule| line.contains(rule))
        || line.contains(|mark| is_box(mark) || "+=~*".contains(mark));
    has_rule && line.chars().all(drawn)
}

/// Whether a leading line is a heading. A row with a slip in it must not pass for one, or the
/// board would silently lose that row.
fn is_title(line: &str, width: usize) -> bool {
    let fields = fields(line);
    let written: Vec<_> = fields.iter().filter(|field| !field.is_empty()).collect();
    let words: Vec<_> =
        written.iter().filter(|field| field.starts_with(char::is_alphabetic)).collect();
    let tiles =
        written.iter().filter(|field| matches!(Token::read(field), Token::Number(_))).count();
    let is_placeholder = |word: &str| {
        word.chars().count() == 1
            || ["null", "none", "nan", "na", "nil", "empty"].contains(&&*word.to_lowercase())
    };
    if words.iter().all(|word| is_placeholder(word)) {
        // Letters alone are a heading only as column names: A, B, C.
        let ascending = words.is_sorted_by(|a, b| a < b);
        return words.len() > 1 && words.len() == written.len() && ascending;
    }
    tiles < words.len() || (tiles == words.len() && fields.len() != width)
}

fn rows_in(line: &str) -> impl Iterator<Item = Vec<Token>> {
    line.split('/').filter(|row| !is_blank(row)).map(|row| tokens(&fields(row)))
}

fn fields(row: &str) -> Vec<String> {
    let row = row.replace(QUOTES, "");
    let framed = row.trim().strip_prefix(BARS).and_then(|inner| inner.strip_suffix(BARS));
    let row = framed.unwrap_or(&row);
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
            fields.extend(words.map(|word| without_zero_decimals(word, '.').to_owned()));
            if fields.len() == before {
                fields.push(String::new());
            }
        }
    }
    fields
}

/// Reads fields, joining those that a thousands separator split: `1,024` or `16 384`.
fn tokens(mut fields: &[String]) -> Vec<Token> {
    const MOST_GROUPS: usize = 5;
    let mut tokens = Vec::new();
    while let Some(first) = fields.first() {
        let joined = (2..=MOST_GROUPS.min(fields.len())).find_map(|count| {
            grouped_tile(fields[..count].iter().map(String::as_str))
                .map(|tile| (Token::Number(tile), count))
        });
        let (token, count) = joined.unwrap_or_else(|| (Token::read(first), 1));
        tokens.push(token);
        fields = &fields[count..];
    }
    tokens
}

/// Drops the blank rows and columns that spreadsheets leave in and around a board.
///
/// Blank fields can be empty cells too, so they count as margins only in a board that writes its
/// empty cells out, and never if the board is square only with them.
fn without_margins(rows: Rows) -> Rows {
    let is_written = |token: &Token| *token != Token::Blank;
    let written_part = |row: &Vec<Token>| {
        let (first, last) = (row.iter().position(is_written)?, row.iter().rposition(is_written)?);
        Some((first, row[first..=last].to_vec()))
    };
    let (indents, inner): (Vec<usize>, Rows) = rows.iter().filter_map(written_part).unzip();
    let cells = || inner.iter().flatten();
    let is_rectangle = inner.len() > 1
        && inner.iter().all(|row| row.len() == inner[0].len() && row.len() > 1)
        && indents.iter().all(|&indent| indent == indents[0]);
    let writes_empty_cells =
        cells().any(|token| *token == Token::Number(0)) && cells().all(is_written);
    let is_square = |rows: &Rows| rows.iter().all(|row| row.len() == rows.len());
    if is_rectangle && writes_empty_cells && (is_square(&inner) || !is_square(&rows)) {
        inner
    } else {
        rows
    }
}
