use crate::Board;
use crate::board::tile_value;

/// The board in a frame. `paint` is given each cell's exponent and padded text, to colour it.
/// Unpainted, the picture reads back as the same board.
pub fn picture(board: &Board, paint: impl Fn(u8, String) -> String) -> String {
    let width = board.largest_tile().to_string().len().max(4);
    let rule = |left, middle, right| {
        let spans = vec!["─".repeat(width + 2); board.cols()];
        format!("{left}{}{right}\n", spans.join(middle))
    };
    let cell = |&exponent: &u8| {
        let text = if exponent == 0 { ".".into() } else { tile_value(exponent).to_string() };
        paint(exponent, format!(" {text:>width$} "))
    };
    let rows: Vec<_> = board
        .each_row()
        .map(|row| format!("│{}│\n", row.iter().map(cell).collect::<Vec<_>>().join("│")))
        .collect();
    rule('┌', "┬", '┐') + &rows.join(&rule('├', "┼", '┤')) + &rule('└', "┴", '┘')
}
