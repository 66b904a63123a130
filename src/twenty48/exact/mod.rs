//! The `exact` bot: the true expected further score of each move, on boards of up to nine cells.

mod file;
mod outlook;
mod shape;
mod solution;
mod solver;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

pub use outlook::value_moves;
pub use solution::Solution;
pub use solver::{Progress, Solved, Solver};

use super::Rules;

/// The largest board that takes only milliseconds to solve.
pub const CELLS_ON_DEMAND: usize = 6;
/// Any odds may be asked for, so only so many solutions are kept. Each takes under 300 kB.
const KEPT_ON_DEMAND: usize = 16;

/// The solution of rules with no more than [`CELLS_ON_DEMAND`] cells.
pub fn on_demand(rules: &Rules) -> Arc<Solution> {
    static KEPT: Mutex<VecDeque<Arc<Solution>>> = Mutex::new(VecDeque::new());
    if let Some(solution) = KEPT.lock().iter().find(|solution| solution.is_for(rules)) {
        return solution.clone();
    }
    let solver = Solver::new(rules, 1).expect("the board is small enough");
    let solved = solver.solve(|_| Ok(())).expect("nothing stops it");
    let solution = Arc::new(solved.solution);
    let mut kept = KEPT.lock();
    kept.truncate(KEPT_ON_DEMAND - 1);
    kept.push_front(solution.clone());
    solution
}
