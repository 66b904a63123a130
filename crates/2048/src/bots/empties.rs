//! Values a move by the most empty cells seen over the next few slides, with no spawns between.

use crate::Board;
use crate::bitboard::Bitboard;
use crate::search::{Grid, MoveValues, first_ply, value_each};
use tilewright_core::{Budget, Deepest, Depth, Meter, Stopped, Supervisor};

pub fn search(board: &Board, budget: Budget, supervisor: &dyn Supervisor) -> Deepest<MoveValues> {
    let budget = if budget == Budget::Default { Budget::Depth(Depth::of::<2>()) } else { budget };
    match Bitboard::of(board) {
        Some(bits) => search_grid(&bits, budget, supervisor),
        None => search_grid(board, budget, supervisor),
    }
}

fn search_grid(
    grid: &impl Grid,
    budget: Budget,
    supervisor: &dyn Supervisor,
) -> Deepest<MoveValues> {
    let (meter, first) = first_ply(grid, supervisor, |after| after.empty_count().into());
    meter.deepen(budget, first, |meter, depth, _| {
        meter.tally.expanded += 1;
        value_each(&grid.after_moves(), |after| most_empties(after, depth, meter))
    })
}

fn most_empties(after: &impl Grid, depth: u8, meter: &mut Meter) -> Result<f64, Stopped> {
    meter.check()?;
    meter.tally.nodes += 1;
    let mut most = f64::from(after.empty_count());
    if depth > 1 {
        meter.tally.expanded += 1;
        for next in after.after_moves().iter().flatten() {
            most = most.max(most_empties(next, depth - 1, meter)?);
        }
    }
    Ok(most)
}
