//! The rows of a field, from text as people type it and programs print it.

use serde_json::Value;

/// Rows of `.`, `#` and letters, top first. Any other mark is kept, for the caller to name.
pub fn from_text(text: &str) -> Vec<String> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let lines = lines.filter(|line| !line.trim_start().starts_with("```"));
    // Brackets and quotes are those of a list, as Python or NumPy prints one.
    let rows = lines.flat_map(|line| line.split(['/', ']', '\'', '"'])).map(|row| {
        let row = row.trim_start().trim_start_matches("array(");
        row.trim_matches(|mark: char| mark.is_whitespace() || "[(),|".contains(mark))
    });
    let mut rows = rows.filter(|row| !row.is_empty() && !row.starts_with("dtype=")).peekable();
    // A field file of solution-finder starts with its height. No row is so short.
    rows.next_if(|first| first.len() <= 2 && first.parse::<u8>().is_ok());
    rows.map(row).collect()
}

/// A row in a list: a string, or a list of cells.
pub fn from_item(item: &Value) -> Option<String> {
    let cell = |cell: &Value| match cell {
        Value::Null => Some(".".into()),
        Value::String(text) if text.trim().is_empty() => Some(".".into()),
        Value::String(text) => Some(word(text)),
        Value::Bool(_) | Value::Number(_) => Some(word(&cell.to_string())),
        _ => None,
    };
    match item {
        Value::String(text) => Some(row(text)),
        Value::Array(cells) => cells.iter().map(cell).collect(),
        _ => None,
    }
}

fn row(text: &str) -> String {
    let words = text.split(|mark: char| mark.is_whitespace() || ",;".contains(mark));
    match words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [whole] => whole.chars().map(mark).collect(),
        ref words => words.iter().copied().map(word).collect(),
    }
}

/// One cell of a row whose cells are set apart.
fn word(text: &str) -> String {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    match number.map(|number| number != 0.0).or(text.to_lowercase().parse().ok()) {
        Some(is_filled) => if is_filled { "#" } else { "." }.into(),
        None => text.chars().map(mark).collect(),
    }
}

fn mark(written: char) -> char {
    match written {
        '_' | '0' => '.',
        '1'..='9' => '#',
        other => other,
    }
}
