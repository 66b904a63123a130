//! A board's cells before they are checked.

use super::token::Token;

/// Cells as they were written, not yet known to be tiles or to make a rectangle.
pub type Rows = Vec<Vec<Token>>;

/// The rows and the columns that a board is said to have.
pub type Size = Option<(usize, usize)>;

/// Folds a flat list into rows: those of `size`, or else those of a square.
pub fn folded(cells: Vec<Token>, size: Size) -> Result<Rows, String> {
    let (count, side) = (cells.len(), cells.len().isqrt());
    let width = match size {
        Some((rows, cols)) if cols > 0 && rows.checked_mul(cols) == Some(count) => cols,
        _ if side >= 2 && side * side == count => side,
        Some((rows, cols)) => return Err(format!("{count} cells make no {rows}×{cols} board")),
        None => {
            return Err(format!(
                "one row of {count} cells is no square board; give `rows` and `cols`, or write rows, such as 2,4,0/0,0,0"
            ));
        }
    };
    Ok(cells.chunks(width).map(<[Token]>::to_vec).collect())
}

/// Folds a lone row.
pub fn folded_if_flat(mut rows: Rows, size: Size) -> Result<Rows, String> {
    if rows.len() == 1 { folded(rows.remove(0), size) } else { Ok(rows) }
}
