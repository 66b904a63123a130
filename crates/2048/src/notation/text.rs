//! Boards as text: typed by hand, saved by a spreadsheet, or drawn with borders.

use super::hex;
use super::layout::{board_rows, without_margins};
use super::line::is_blank;
use super::rows::{Rows, Size, folded};

/// The picture of the largest board with the largest tiles takes 18 KB.
pub const MAX_BYTES: usize = 32 << 10;
/// Nothing below a closed frame is part of the board, so our own reports read back.
const BOTTOM_CORNERS: [char; 4] = ['└', '╚', '╰', '┗'];

pub fn rows(text: &str, size: Size) -> Result<Rows, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("{} bytes of text is more than any board needs", text.len()));
    }
    hex::refuse_unlabelled(text.trim(), size)?;
    let lines: Vec<_> = text
        .split(['\n', '\r'])
        .take_while(|line| !line.trim_start().starts_with(BOTTOM_CORNERS))
        .filter(|line| !is_blank(line) && !line.starts_with("```"))
        .collect();
    let mut rows = board_rows(&lines);
    if rows.len() == 1 { folded(rows.remove(0), size) } else { without_margins(rows) }
}
