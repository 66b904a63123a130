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
pub(super) const KEPT_ON_DEMAND: usize = 16;

/// These are kept apart, so that queries with other odds cannot evict what [`prepare`] solved.
static STANDARD_ODDS: Mutex<VecDeque<Arc<Solution>>> = Mutex::new(VecDeque::new());
static OTHER_ODDS: Mutex<VecDeque<Arc<Solution>>> = Mutex::new(VecDeque::new());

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
    let is_standard = rules.four_probability == Rules::STANDARD.four_probability;
    let cache = if is_standard { &STANDARD_ODDS } else { &OTHER_ODDS };
    if let Some(solution) = cache.lock().iter().find(|solution| solution.is_for(rules)) {
        return Ok(solution.clone());
    }
    let solver = Solver::new(rules, 1).expect("the board is small enough");
    let solved = solver.solve(|_| if control.proceed() { Ok(()) } else { Err(Stopped) })?;
    let solution = Arc::new(solved.solution);
    let mut kept = cache.lock();
    // Another thread may have solved it meanwhile.
    if let Some(solution) = kept.iter().find(|solution| solution.is_for(rules)) {
        return Ok(solution.clone());
    }
    kept.truncate(KEPT_ON_DEMAND - 1);
    kept.push_front(solution.clone());
    Ok(solution)
}
