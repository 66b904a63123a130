//! Values a move by the most empty cells seen over the next few slides, with no spawns between.

use tilewright_core::{Budget, Depth, NodeLimiter, SearchControl, SearchResult, Stopped};

use crate::Board;
use crate::bitboard::Bitboard;
use crate::search::{Grid, MoveValues, first_ply, value_each};

pub fn search(
    board: &Board,
    budget: Budget,
    control: &dyn SearchControl,
) -> SearchResult<MoveValues> {
    let budget = if budget == Budget::Default { Budget::Depth(Depth::of::<2>()) } else { budget };
    match Bitboard::of(board) {
        Some(bits) => search_grid(&bits, budget, control),
        None => search_grid(board, budget, control),
    }
}

fn search_grid(
    grid: &impl Grid,
    budget: Budget,
    control: &dyn SearchControl,
) -> SearchResult<MoveValues> {
    let (limiter, first) =
        first_ply(grid, grid.nodes_per_ms(), control, |after| after.empty_count().into());
    limiter.deepen(budget, first, |limiter, depth, _| {
        limiter.stats.expanded += 1;
        value_each(&grid.after_moves(), |after| most_empties(after, depth, limiter))
    })
}

fn most_empties(after: &impl Grid, depth: u8, limiter: &mut NodeLimiter) -> Result<f64, Stopped> {
    limiter.check()?;
    limiter.stats.nodes += 1;
    let mut most = f64::from(after.empty_count());
    if depth > 1 {
        limiter.stats.expanded += 1;
        for next in after.after_moves().iter().flatten() {
            most = most.max(most_empties(next, depth - 1, limiter)?);
        }
    }
    Ok(most)
}
