//! A board's cells before they are checked.

use super::token::Token;

/// Cells as they were written, not yet known to be tiles or to make a rectangle.
pub type Rows = Vec<Vec<Token>>;

/// Folds a flat list into rows.
pub fn square(cells: Vec<Token>) -> Result<Rows, String> {
    let side = cells.len().isqrt();
    if side < 2 || side * side != cells.len() {
        return Err(format!(
            "one row of {} cells is no square board; write rows, such as 2,4,0/0,0,0",
            cells.len()
        ));
    }
    Ok(cells.chunks(side).map(<[Token]>::to_vec).collect())
}
