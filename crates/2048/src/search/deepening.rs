//! Iterative deepening, on the fastest board that can hold the position.

use std::cell::RefCell;

use tilewright_core::{Budget, NodeLimiter, Nodes, SearchControl, SearchResult};

use super::expectimax::{Breadth, Expectimax, Pass};
use super::root::{self, Parallelism, best_value};
use super::table::{LocklessTable, TranspositionTable};
use super::{Evaluator, Grid, MoveValues, Request, by_move};
use crate::Board;
use crate::bitboard::Bitboard;

const POLLS_PER_MS: u64 = 20;
/// Helpers pay for their start once the pass before has taken this many polls.
const POLLS_WORTH_HELP: u64 = 10;

thread_local! {
    static TABLE: RefCell<LocklessTable> = RefCell::default();
}

pub fn search<E: Evaluator<Bitboard> + Evaluator<Board>>(
    board: &Board,
    evaluator: &E,
    request: Request,
) -> SearchResult<MoveValues> {
    match Bitboard::of(board) {
        Some(bits) => search_grid(&bits, evaluator, request),
        None => search_grid(board, evaluator, request),
    }
}

pub fn search_grid<G: Grid, E: Evaluator<G>>(
    grid: &G,
    evaluator: &E,
    request: Request,
) -> SearchResult<MoveValues> {
    TABLE.with_borrow_mut(|table| deepen(grid, evaluator, request, table))
}

fn deepen<G: Grid, E: Evaluator<G>>(
    grid: &G,
    evaluator: &E,
    Request { four_probability, budget, control, on_depth }: Request,
    table: &mut LocklessTable,
) -> SearchResult<MoveValues> {
    let odds = [1.0 - four_probability, four_probability];
    let nodes_per_ms = evaluator.nodes_per_ms(grid);
    let default = || Nodes::new(evaluator.default_nodes(grid)).map_or(budget, Budget::Nodes);
    let (budget, breadth) = match budget {
        Budget::Default => (default(), Breadth::Selective),
        Budget::Depth(_) => (budget, Breadth::Full),
        Budget::Nodes(_) | Budget::Time(_) => (budget, Breadth::Selective),
    };
    let (mut limiter, first) =
        first_ply(grid, nodes_per_ms, control, |after| evaluator.score(after));
    limiter.share = (E::SELECTIVITY.share_of_nodes)(best_value(&first));
    let mut values = first;
    limiter.deepen(budget, first, on_depth, |limiter, depth, last_cost| {
        let is_long = last_cost >= POLLS_WORTH_HELP * limiter.poll_interval;
        let parallelism = match budget {
            Budget::Depth(_) if is_long => {
                limiter.stats.expanded += 1;
                return by_move::values(
                    limiter,
                    table,
                    &grid.after_moves(),
                    |after, table, limiter| {
                        table.begin_pass(last_cost);
                        Expectimax::new(Pass::new(evaluator, odds, breadth, table), limiter)
                            .value(after, depth)
                    },
                );
            }
            Budget::Time(_) if is_long => Parallelism::Parallel,
            _ => Parallelism::Serial,
        };
        table.begin_pass(last_cost);
        let pass = Pass::new(evaluator, odds, breadth, table);
        values = root::deepen(pass, limiter, parallelism, (grid, depth), values)?;
        limiter.share = (E::SELECTIVITY.share_of_nodes)(best_value(&values));
        Ok(values)
    })
}

/// Scores each legal move at depth 1, and gives a limiter that has counted that work.
pub fn first_ply<'a, G: Grid>(
    grid: &G,
    nodes_per_ms: u64,
    control: &'a dyn SearchControl,
    score: impl Fn(&G) -> f64,
) -> (NodeLimiter<'a>, MoveValues) {
    let values = grid.after_moves().map(|after| after.as_ref().map(&score));
    let mut limiter = NodeLimiter::new(control, nodes_per_ms / POLLS_PER_MS);
    limiter.stats.expanded = 1;
    limiter.stats.nodes = values.iter().flatten().count() as u64;
    (limiter, values)
}
