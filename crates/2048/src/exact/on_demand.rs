//! Boards so small that they are solved when first asked about.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tilewright_core::{SearchControl, SearchLimits, SearchResult, Stopped};

use super::forward_search::value_moves;
use super::{Solution, Solver};
use crate::search::MoveValues;
use crate::{Board, Rules};

/// The largest board that takes only milliseconds to solve.
pub const CELLS_ON_DEMAND: usize = 6;
/// Any odds may be asked for, so only so many solutions are kept. Each takes under 300 kB.
const KEPT_ON_DEMAND: usize = 16;

/// The values of a board's moves under rules with no more than [`CELLS_ON_DEMAND`] cells.
pub fn value_moves_on_demand(
    rules: &Rules,
    board: &Board,
    control: &dyn SearchControl,
) -> SearchResult<MoveValues> {
    let solution =
        on_demand(rules, control).unwrap_or_else(|Stopped| Solution::empty(rules).into());
    value_moves(&solution, board, control)
}

/// Solves the small boards under the usual odds, so that even the shortest time budget has them.
pub fn prepare() {
    for cols in [2, 3] {
        let _ = on_demand(&Rules { rows: 2, cols, ..Rules::STANDARD }, &SearchLimits::default());
    }
}

pub(super) fn on_demand(
    rules: &Rules,
    control: &dyn SearchControl,
) -> Result<Arc<Solution>, Stopped> {
    static KEPT: Mutex<VecDeque<Arc<Solution>>> = Mutex::new(VecDeque::new());
    if let Some(solution) = KEPT.lock().iter().find(|solution| solution.is_for(rules)) {
        return Ok(solution.clone());
    }
    let solver = Solver::new(rules, 1).expect("the board is small enough");
    let solved = solver.solve(|_| if control.proceed() { Ok(()) } else { Err(Stopped) })?;
    let solution = Arc::new(solved.solution);
    let mut kept = KEPT.lock();
    kept.truncate(KEPT_ON_DEMAND - 1);
    kept.push_front(solution.clone());
    Ok(solution)
}
