//! The `exact` bot: the true expected further score of each move, on boards of up to nine cells.

mod file;
mod on_demand;
mod outlook;
mod shape;
mod solution;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use on_demand::{CELLS_ON_DEMAND, prepare, value_moves_on_demand};
pub(crate) use outlook::value_moves;
pub use solution::Solution;
pub use solver::{Progress, Solved, Solver};
