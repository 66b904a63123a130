//! Expectimax, for any board and any evaluation.

mod by_move;
mod by_spawn;
mod deepening;
mod evaluator;
mod expectimax;
mod grid;
mod request;
mod root;
mod selectivity;
mod table;
#[cfg(test)]
mod tests;

pub use deepening::{first_ply, search, search_grid};
pub use evaluator::{Evaluator, Expander, Replies};
pub use grid::{Embedded, Grid, MoveValues, Odds, Spawned};
pub use request::Request;
pub use root::{best_value, value_each};
pub use selectivity::Selectivity;
