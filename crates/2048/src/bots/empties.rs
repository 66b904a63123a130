//! Values a move by the most empty cells seen over the next few slides, with no spawns between.

use tilewright_core::{Budget, Depth, NodeLimiter, SearchResult, Stopped};

use crate::Board;
use crate::bitboard::Bitboard;
use crate::search::{Grid, MoveValues, Request, first_ply, value_each};

pub fn search(board: &Board, request: Request) -> SearchResult<MoveValues> {
    match Bitboard::of(board) {
        Some(bits) => search_grid(&bits, request),
        None => search_grid(board, request),
    }
}

fn search_grid(grid: &impl Grid, request: Request) -> SearchResult<MoveValues> {
    let Request { budget, control, on_depth, .. } = request;
    let budget = if budget == Budget::Default { Budget::Depth(Depth::of::<2>()) } else { budget };
    let (limiter, first) =
        first_ply(grid, grid.nodes_per_ms(), control, |after| after.empty_count().into());
    limiter.deepen(budget, first, on_depth, |limiter, depth, _| {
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
