//! The `exact` bot: the true expected further score of each move, on boards of up to nine cells.

mod abridgement;
mod chances;
mod file;
mod forward_search;
mod on_demand;
mod solution;
mod solver;
#[cfg(test)]
mod tests;
mod tile_chances;

pub(crate) use chances::chances;
pub(crate) use forward_search::value_moves;
pub(crate) use on_demand::{CELLS_ON_DEMAND, prepare, value_moves_on_demand};
pub(crate) use solution::MAX_CELLS;
pub use solution::Solution;
pub use solver::{Progress, Solved, Solver};
