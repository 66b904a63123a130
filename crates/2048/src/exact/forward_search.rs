//! The values of a position's moves. Most are in the solution. A board that no standard game
//! reaches is played out until its lines end or join the solution.

use std::collections::HashMap;

use tilewright_core::{NodeLimiter, SearchControl, SearchResult, Stopped};

use super::Solution;
use crate::search::{Grid, MoveValues};
use crate::{Board, Direction};

const POLL_INTERVAL: u64 = 500;
/// Bounds the memory of one query, to about 35 MB.
const MAX_BOARDS: usize = 1 << 20;
/// Each try follows the lines this many times as far as the last, so that one cut short has an answer.
const WIDENING: u64 = 8;

/// An incomplete result counts only the points of the next few moves, where the solution has none.
pub fn value_moves(
    solution: &Solution,
    board: &Board,
    control: &dyn SearchControl,
) -> SearchResult<MoveValues> {
    let mut forward_search = ForwardSearch {
        solution,
        limiter: NodeLimiter::new(control, POLL_INTERVAL),
        known: HashMap::new(),
        horizon: 0,
        is_whole: true,
    };
    let mut result = forward_search.moves(board).expect("the first try follows no spawn");
    let mut reach = WIDENING;
    // Bad lines never join an abridged solution, and good ones soon do.
    while !forward_search.is_whole && (reach == WIDENING || !solution.is_abridged) {
        (forward_search.horizon, forward_search.is_whole) = (board.tile_sum() + reach, true);
        forward_search.known.clear();
        let Ok(values) = forward_search.limiter.poll().and_then(|()| forward_search.moves(board))
        else {
            forward_search.is_whole = false;
            break;
        };
        (result, reach) = (values, reach * WIDENING);
    }
    SearchResult {
        result,
        depth: 1,
        complete: forward_search.is_whole,
        stats: forward_search.limiter.stats,
    }
}

struct ForwardSearch<'a> {
    solution: &'a Solution,
    limiter: NodeLimiter<'a>,
    known: HashMap<u64, f64>,
    /// The tile sum at which a line is cut off.
    horizon: u64,
    /// Whether none was.
    is_whole: bool,
}

impl ForwardSearch<'_> {
    fn moves(&mut self, board: &Board) -> Result<MoveValues, Stopped> {
        self.limiter.stats.expanded += 1;
        let mut values = [None; 4];
        for (value, direction) in values.iter_mut().zip(Direction::ALL) {
            if let Some((after, gained)) = board.slide(direction) {
                *value = Some(gained as f64 + self.value(&after)?);
            }
        }
        Ok(values)
    }

    fn value(&mut self, after: &Board) -> Result<f64, Stopped> {
        self.limiter.stats.nodes += 1;
        let key = after.key();
        if let Some(value) = self.known.get(&key).copied().or_else(|| self.solution.value(after)) {
            return Ok(value);
        }
        if after.tile_sum() >= self.horizon {
            self.is_whole = false;
            return Ok(0.0);
        }
        self.limiter.check()?;
        if self.known.len() >= MAX_BOARDS {
            return Err(Stopped);
        }
        let mut sum = 0.0;
        for spawns in after.after_spawns() {
            for (spawned, odds) in
                spawns.iter().zip(self.solution.odds()).filter(|&(_, odds)| odds > 0.0)
            {
                sum += odds * self.moves(&spawned.grid)?.into_iter().flatten().fold(0.0, f64::max);
            }
        }
        let value = sum / f64::from(after.empty_count());
        self.known.insert(key, value);
        Ok(value)
    }
}
