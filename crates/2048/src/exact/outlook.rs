//! The values of a position's moves. Most are in the solution. A board that no standard game
//! reaches is played out until its lines end or join the solution.

use std::collections::HashMap;

use tilewright_core::{Deepest, NodeLimiter, SearchControl, Stopped};

use super::Solution;
use crate::search::{Grid, MoveValues};
use crate::{Board, Direction};

const POLL_INTERVAL: u64 = 500;
/// Bounds the memory of one query, to about 35 MB.
const MOST_BOARDS: usize = 1 << 20;
/// Each try follows the lines this many times as far as the last, so that one cut short has an answer.
const WIDENING: u64 = 8;

/// An incomplete result counts only the points of the next few moves, where the solution has none.
pub fn value_moves(
    solution: &Solution,
    board: &Board,
    control: &dyn SearchControl,
) -> Deepest<MoveValues> {
    let mut outlook = Outlook {
        solution,
        limiter: NodeLimiter::new(control, POLL_INTERVAL),
        known: HashMap::new(),
        horizon: 0,
        is_whole: true,
    };
    let mut result = outlook.moves(board).expect("the first try follows no spawn");
    let mut reach = WIDENING;
    while !outlook.is_whole {
        (outlook.horizon, outlook.is_whole) = (board.tile_sum() + reach, true);
        outlook.known.clear();
        let Ok(values) = outlook.limiter.poll().and_then(|()| outlook.moves(board)) else {
            outlook.is_whole = false;
            break;
        };
        (result, reach) = (values, reach * WIDENING);
    }
    Deepest { result, depth: 1, complete: outlook.is_whole, stats: outlook.limiter.stats }
}

struct Outlook<'a> {
    solution: &'a Solution,
    limiter: NodeLimiter<'a>,
    known: HashMap<u64, f64>,
    /// The tile sum at which a line is cut off.
    horizon: u64,
    /// Whether none was.
    is_whole: bool,
}

impl Outlook<'_> {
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
        if self.known.len() >= MOST_BOARDS {
            return Err(Stopped);
        }
        let fours = self.solution.four_probability;
        let mut sum = 0.0;
        for spawns in after.after_spawns() {
            for (spawned, odds) in
                spawns.iter().zip([1.0 - fours, fours]).filter(|&(_, odds)| odds > 0.0)
            {
                sum += odds * self.moves(&spawned.grid)?.into_iter().flatten().fold(0.0, f64::max);
            }
        }
        let value = sum / f64::from(after.empty_count());
        self.known.insert(key, value);
        Ok(value)
    }
}
