//! Finds the board in a text: which lines are rows, and which blank fields are only margins.
//!
//! A wrong guess here would silently change a board's shape. So where a line or a margin can be
//! read both ways, the reading that makes the board square wins, or else the text is refused.

use super::line::{BARS, fields, rows_in, unquoted};
use super::rows::Rows;
use super::token::Token;

const STANDARD_SIDE: usize = 4;

struct Line {
    rows: Rows,
    is_board: bool,
    is_doubtful: bool,
}

/// The rows among lines that may also be titles, borders and footers.
pub fn board_rows(lines: &[&str]) -> Rows {
    let is_margin = |line: &str| rows_in(line).flatten().all(|cell| cell == Token::Blank);
    let is_row = |line: &&str| !is_border(line) && !is_margin(line) && !is_labelled(line);
    let last_row = lines.iter().rposition(is_row);
    let below = last_row.map_or(&[][..], |last| &lines[last + 1..]);
    let Some(first_footer) = below.iter().position(|line| is_labelled(line)) else {
        return rows_below_titles(lines);
    };
    let (above, footers) = lines.split_at(lines.len() - below.len() + first_footer);
    let rows = rows_below_titles(above);
    match footers.iter().any(|line| is_labelled(line) && could_be_next_row(line, &rows)) {
        true => rows_below_titles(lines),
        false => rows,
    }
}

/// Whether a line starts with a word, and is at least half words, as `Score: 12` is.
fn is_labelled(line: &str) -> bool {
    let line = unquoted(line);
    let mut written = fields(&line);
    written.retain(|field| field.contains(char::is_alphanumeric));
    let is_word = |field: &&&str| {
        field.trim_start_matches('*').starts_with(char::is_alphabetic) && !is_placeholder(field)
    };
    written.first().is_some_and(|first| is_word(&first))
        && 2 * written.iter().filter(is_word).count() >= written.len()
}

/// Whether a labelled line could also be a row with slips in it, of a board that is not yet square.
fn could_be_next_row(line: &str, above: &Rows) -> bool {
    let is_no_tile =
        |cell: &Token| matches!(cell, Token::Number(number) if number.count_ones() > 1);
    let width = above.last().map_or(0, Vec::len);
    above.len() < width
        && rows_in(line).any(|row| row.len() == width && !row.iter().any(is_no_tile))
}

fn is_placeholder(word: &str) -> bool {
    word.chars().count() == 1
        || ["null", "none", "nan", "na", "n/a", "nil", "empty", "blank"]
            .contains(&&*word.to_lowercase())
}

fn rows_below_titles(lines: &[&str]) -> Rows {
    let last_row = lines.iter().rposition(|line| !is_border(line));
    let read: Vec<Rows> = lines.iter().map(|line| rows_in(line).collect()).collect();
    let width = last_row.and_then(|last| read[last].last()).map_or(0, Vec::len);
    let mut is_leading = true;
    let classify = |(number, (&text, rows)): (usize, (&&str, Rows))| {
        let fits = matches!(&rows[..], [row] if row.len() == width);
        if is_border(text) {
            // `-- -- --` may be a rule, or a row of empty cells.
            return Line {
                rows,
                is_board: false,
                is_doubtful: fits && text.chars().all(|mark| "-_ \t".contains(mark)),
            };
        }
        if is_leading && Some(number) != last_row && is_title(text, &rows, width) {
            let has_tile = rows.iter().flatten().any(|cell| matches!(cell, Token::Number(_)));
            let is_doubtful =
                fits && (has_tile || fields(&unquoted(text)).iter().all(|field| field.len() == 1));
            return Line { rows, is_board: false, is_doubtful };
        }
        let is_markdown_rule =
            number == 1 && text.contains('-') && text.chars().all(|mark| "|- ".contains(mark));
        let is_doubtful = is_markdown_rule || (is_leading && could_be_heading(&rows));
        is_leading = false;
        Line { rows, is_board: true, is_doubtful: is_doubtful && fits }
    };
    let mut lines: Vec<_> = lines.iter().zip(read).enumerate().map(classify).collect();

    let height =
        lines.iter().filter(|line| line.is_board).map(|line| line.rows.len()).sum::<usize>();
    let would_help = |line: &Line| line.is_doubtful && line.is_board == (height > width);
    if lines.iter().filter(|line| would_help(line)).count() == height.abs_diff(width) {
        lines
            .iter_mut()
            .filter(|line| would_help(line))
            .for_each(|line| line.is_board = !line.is_board);
    }
    lines.into_iter().filter(|line| line.is_board).flat_map(|line| line.rows).collect()
}

/// `+--+--+` and `|:--|--:|` are borders; `- - -` and `|-|-|` are rows of empty cells.
fn is_border(line: &str) -> bool {
    let is_box = |mark: char| ('\u{2500}'..='\u{257f}').contains(&mark) && !BARS.contains(&mark);
    let drawn = |mark: char| is_box(mark) || BARS.contains(&mark) || "+-=_:~* \t".contains(mark);
    let has_rule = ["--", "__", ":-", "-:"].iter().any(|rule| line.contains(rule))
        || line.contains(|mark| is_box(mark) || "+=~*".contains(mark));
    has_rule && line.chars().all(drawn)
}

/// Whether a leading line is a heading. A row with a slip in it must not pass for one.
fn is_title(line: &str, rows: &Rows, width: usize) -> bool {
    let line = unquoted(line);
    let fields = fields(&line);
    let written: Vec<_> = fields.iter().filter(|field| !field.is_empty()).collect();
    let words: Vec<_> =
        written.iter().filter(|field| field.starts_with(char::is_alphabetic)).collect();
    let tiles =
        written.iter().filter(|field| matches!(Token::read(field), Token::Number(_))).count();
    if words.iter().all(|word| is_placeholder(word)) {
        let names_columns =
            words.len() > 1 && words.len() == written.len() && words.is_sorted_by(|a, b| a < b);
        return names_columns || *rows == [[Token::Number(2048)]];
    }
    tiles < words.len() || (tiles == words.len() && fields.len() != width)
}

/// The game's name in a spreadsheet's first cell, or column numbers: each is a legal row too.
fn could_be_heading(rows: &Rows) -> bool {
    let [row] = &rows[..] else { return false };
    let is_name = matches!(&row[..], [Token::Number(2048), rest @ ..] if rest.iter().all(|cell| *cell == Token::Blank));
    is_name
        || (row.len() > 2 && (0..).zip(row).all(|(number, cell)| *cell == Token::Number(number)))
}

/// Drops the blank rows and edge columns that spreadsheets leave around a block of written cells.
pub fn without_margins(rows: Rows) -> Result<Rows, String> {
    let is_square = |rows: &Rows| rows.iter().all(|row| row.len() == rows.len());
    let is_standard = |rows: &Rows| is_square(rows) && rows.len() == STANDARD_SIDE;
    if is_standard(&rows) {
        return Ok(rows);
    }
    let is_ambiguous = match solid_block(&rows) {
        // A board that writes its zeros out does not leave empty cells blank as well.
        Some(block) if block.iter().flatten().any(|cell| *cell == Token::Number(0)) => {
            return Ok(if is_square(&block) || !is_square(&rows) { block } else { rows });
        }
        Some(block) if is_square(&block) && block.len() > 2 && !is_square(&rows) => {
            return Ok(block);
        }
        Some(block) if is_standard(&block) => true,
        _ => !is_square(&rows) && is_standard_with_trailing_blanks(&rows),
    };
    if is_ambiguous {
        return Err(format!(
            "the blank fields at the edge could be empty cells of a {}×{} board, or margins around a 4×4 one; \
             delete them, or write 0 in every empty cell",
            rows.len(),
            rows[0].len()
        ));
    }
    Ok(rows)
}

/// The written cells, if they make a rectangle with no blank field in it.
fn solid_block(rows: &Rows) -> Option<Rows> {
    let is_written = |cell: &Token| *cell != Token::Blank;
    let span = |row: &Vec<Token>| {
        Some(row.iter().position(is_written)?..=row.iter().rposition(is_written)?)
    };
    let columns = rows.iter().find_map(span)?;
    let written_rows = rows.iter().filter(|row| row.iter().any(is_written));
    let block: Rows = written_rows
        .map(|row| (span(row)? == columns).then(|| row[columns.clone()].to_vec()))
        .collect::<Option<_>>()?;
    (block.len() > 1 && block[0].len() > 1 && block.iter().flatten().all(is_written))
        .then_some(block)
}

fn is_standard_with_trailing_blanks(rows: &Rows) -> bool {
    let is_blank_outside = |(number, row): (usize, &Vec<Token>)| {
        let outside = row.get(if number < STANDARD_SIDE { STANDARD_SIDE } else { 0 }..);
        row.len() == rows[0].len()
            && outside.is_some_and(|cells| cells.iter().all(|cell| *cell == Token::Blank))
    };
    rows.len() >= STANDARD_SIDE && rows.iter().enumerate().all(is_blank_outside)
}
