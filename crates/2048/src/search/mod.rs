//! Iterative deepening over expectimax, on the fastest board that can hold the position.

mod by_move;
mod by_spawn;
mod effort;
mod evaluator;
mod expectimax;
mod grid;
mod root;
mod table;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

pub use effort::Effort;
pub use evaluator::{Evaluator, Expander, Replies};
pub use grid::{Grid, Spawned};
pub use root::value_each;

use self::expectimax::{Breadth, Expectimax, Pass};
use self::root::{Crew, best_value};
use self::table::{Memory, Table};
use super::Board;
use super::bitboard::Bitboard;
use tilewright_core::{Budget, Deepest, Meter, Nodes, Supervisor};

/// A value for each legal move, in the order of [`super::Direction::ALL`].
pub type MoveValues = [Option<f64>; 4];

/// The chances that a spawn is a 2 and that it is a 4.
pub type Odds = [f64; 2];

const DEFAULT_MS: u64 = 2;
const POLLS_PER_MS: u64 = 20;
/// Helpers pay for their start once the pass before has taken this many polls.
const POLLS_WORTH_HELP: u64 = 10;

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

pub fn search<E: Evaluator<Bitboard> + Evaluator<Board>>(
    board: &Board,
    four_probability: f64,
    evaluator: &E,
    budget: Budget,
    supervisor: &dyn Supervisor,
) -> Deepest<MoveValues> {
    let odds = [1.0 - four_probability, four_probability];
    TABLE.with_borrow_mut(|table| match Bitboard::of(board) {
        Some(bits) => search_grid(&bits, odds, evaluator, budget, table, supervisor),
        None => search_grid(board, odds, evaluator, budget, table, supervisor),
    })
}

fn search_grid<G: Grid, E: Evaluator<G>>(
    grid: &G,
    odds: Odds,
    evaluator: &E,
    budget: Budget,
    memory: &mut Table,
    supervisor: &dyn Supervisor,
) -> Deepest<MoveValues> {
    let default =
        || Nodes::new(DEFAULT_MS * grid.nodes_per_ms() / E::SLOWNESS).map_or(budget, Budget::Nodes);
    let (budget, breadth) = match budget {
        Budget::Default => (default(), Breadth::Selective),
        Budget::Depth(_) => (budget, Breadth::Full),
        Budget::Nodes(_) | Budget::Time(_) => (budget, Breadth::Selective),
    };
    let (mut meter, first) = first_ply(grid, supervisor, |after| evaluator.score(after));
    meter.poll_interval /= E::SLOWNESS;
    meter.share = (E::EFFORT.share_of_nodes)(best_value(&first));
    let mut values = first;
    meter.deepen(budget, first, |meter, depth, last_cost| {
        let is_long = last_cost >= POLLS_WORTH_HELP * meter.poll_interval;
        let crew = match budget {
            Budget::Depth(_) if is_long => {
                meter.tally.expanded += 1;
                return by_move::values(
                    meter,
                    memory,
                    &grid.after_moves(),
                    |after, memory, meter| {
                        memory.begin_pass(last_cost);
                        Expectimax::new(Pass::new(evaluator, odds, breadth, memory), meter)
                            .value(after, depth)
                    },
                );
            }
            Budget::Time(_) if is_long => Crew::WithSpareThreads,
            _ => Crew::Alone,
        };
        memory.begin_pass(last_cost);
        let pass = Pass::new(evaluator, odds, breadth, memory);
        values = root::deepen(pass, meter, crew, (grid, depth), values)?;
        meter.share = (E::EFFORT.share_of_nodes)(best_value(&values));
        Ok(values)
    })
}

/// Scores each legal move at depth 1, and gives a meter that has counted that work.
pub fn first_ply<'a, G: Grid>(
    grid: &G,
    supervisor: &'a dyn Supervisor,
    score: impl Fn(&G) -> f64,
) -> (Meter<'a>, MoveValues) {
    let values = grid.after_moves().map(|after| after.as_ref().map(&score));
    let mut meter = Meter::new(supervisor, grid.nodes_per_ms() / POLLS_PER_MS);
    meter.tally.expanded = 1;
    meter.tally.nodes = values.iter().flatten().count() as u64;
    (meter, values)
}
