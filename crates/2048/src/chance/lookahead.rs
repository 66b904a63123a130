//! What the next few moves can bring, worked out exactly and with no evaluation.

use tilewright_core::{Budget, NodeLimiter, Nodes, SearchControl, Stopped};

use crate::bitboard::Bitboard;
use crate::search::{Grid, MoveValues, Odds, first_ply, value_each};
use crate::{Board, Target};

/// In spawns. Each further one multiplies the work on a crowded board.
const RISK_HORIZON: u32 = 4;
/// A target that takes more moves than this is not searched for.
const MOST_MOVES: u8 = 6;
/// Makes the quickest of several sure ways the best, so that play does not put the target off.
const DISCOUNT: f64 = 1.0 - 1e-9;
/// A chance of making the target that is at least this is 1, but for the discount.
pub const SURE: f64 = 1.0 - 1e-6;

/// For each move, the least chance of losing within the next few.
pub fn risks(board: &Board, odds: Odds) -> MoveValues {
    fn on(grid: &impl Grid, odds: Odds) -> MoveValues {
        grid.after_moves().map(|after| Some(risk(&after?, odds, RISK_HORIZON)))
    }
    Bitboard::of(board).map_or_else(|| on(board, odds), |bits| on(&bits, odds))
}

fn risk<G: Grid>(after: &G, odds: Odds, spawns: u32) -> f64 {
    let empty = after.empty_count();
    if empty > spawns {
        return 0.0;
    }
    let least = |position: G| {
        let moves = position.after_moves();
        if moves.iter().flatten().any(|after| after.empty_count() >= spawns) {
            return 0.0;
        }
        let mut least = 1.0;
        for after in moves.iter().flatten() {
            least = risk(after, odds, spawns - 1).min(least);
            if least == 0.0 {
                break;
            }
        }
        least
    };
    let cells = after.after_spawns();
    let sum: f64 =
        cells.map(|[two, four]| odds[0] * least(two.grid) + odds[1] * least(four.grid)).sum();
    sum / f64::from(empty)
}

/// For each move, the best chance of making the target within the next few, or nothing if it is too far.
pub fn quick_chances(
    board: &Board,
    target: Target,
    odds: Odds,
    control: &dyn SearchControl,
) -> Option<MoveValues> {
    if !may_make(board, target, MOST_MOVES) {
        return None;
    }
    let is_made = |after: &Board| f64::from(target.is_on(after));
    let (limiter, first) = first_ply(board, board.nodes_per_ms(), control, is_made);
    let budget = Budget::Nodes(Nodes::new(board.nodes_per_ms())?);
    let found = limiter.deepen(budget, first, None, |limiter, depth, _| {
        if depth > MOST_MOVES {
            return Err(Stopped);
        }
        limiter.stats.nodes += 1;
        value_each(&board.after_moves(), |after| making(after, (target, odds), depth - 1, limiter))
    });
    Some(found.result)
}

fn making(
    after: &Board,
    (target, odds): (Target, Odds),
    moves: u8,
    limiter: &mut NodeLimiter,
) -> Result<f64, Stopped> {
    if target.is_on(after) {
        return Ok(1.0);
    }
    if !may_make(after, target, moves) {
        return Ok(0.0);
    }
    let mut sum = 0.0;
    for spawned in after.after_spawns().flatten() {
        limiter.stats.nodes += 4;
        limiter.check()?;
        let mut best = 0.0;
        for next in spawned.grid.after_moves().iter().flatten() {
            best = making(next, (target, odds), moves - 1, limiter)?.max(best);
        }
        sum += odds[usize::from(spawned.exponent - 1)] * best;
    }
    Ok(DISCOUNT * sum / f64::from(after.empty_count()))
}

/// Whether so many moves would do if each merged every pair of equal tiles, and both spawns came before it.
fn may_make(board: &Board, Target(exponent): Target, moves: u8) -> bool {
    let (mut counts, target) = ([0_u16; 64], usize::from(exponent));
    board.exponents().iter().for_each(|&tile| counts[usize::from(tile)] += 1);
    (0..moves).any(|_| {
        (counts[1], counts[2]) = (counts[1] + 1, counts[2] + 1);
        for tile in (1..target).rev() {
            counts[tile + 1] += counts[tile] / 2;
            counts[tile] %= 2;
        }
        counts[target] > 0
    })
}
