//! One pass from the board that was asked about.

use tilewright_core::{NodeLimiter, Stopped};

use super::expectimax::{Expectimax, Pass};
use super::table::TranspositionTable;
use super::{Evaluator, Grid, MoveValues, by_spawn};

/// Who searches a pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Parallelism {
    Serial,
    Parallel,
}

pub fn best_value(values: &MoveValues) -> f64 {
    values.iter().flatten().copied().fold(0.0, f64::max)
}

/// Brings `values` from a shallower pass to `depth`. A move that a selective pass passes over
/// keeps its shallower value, which is then below that of a move that was searched.
pub fn deepen<G: Grid, E: Evaluator<G>, M: TranspositionTable>(
    pass: Pass<E, M>,
    limiter: &mut NodeLimiter,
    parallelism: Parallelism,
    (grid, depth): (&G, u8),
    mut values: MoveValues,
) -> Result<MoveValues, Stopped> {
    limiter.stats.expanded += 1;
    // Depth 1 sees no spawn, and is too rough to rule a move out.
    let may_pass_over = pass.is_selective() && depth > 2;
    let (mut waiting, mut searched) = (grid.after_moves(), [None; 4]);
    let mut best = best_value(&values);
    loop {
        let floor =
            if may_pass_over { (E::SELECTIVITY.least_promising_at_root)(best) } else { 0.0 };
        let round: [Option<G>; 4] =
            std::array::from_fn(|way| waiting[way].take_if(|_| values[way] >= Some(floor)));
        if round.iter().all(Option::is_none) {
            return Ok(values);
        }
        let found = match parallelism {
            Parallelism::Parallel if depth > 2 => by_spawn::values(pass, limiter, &round, depth)?,
            _ => value_each(&round, |after| Expectimax::new(pass, limiter).value(after, depth))?,
        };
        for way in (0..4).filter(|&way| found[way].is_some()) {
            (values[way], searched[way]) = (found[way], found[way]);
        }
        // If the best has fallen, moves that were passed over may be worth a look after all.
        best = best_value(&searched);
    }
}

/// The value of each move, given a search of the board after it.
pub fn value_each<G>(
    afters: &[Option<G>; 4],
    mut value_of: impl FnMut(&G) -> Result<f64, Stopped>,
) -> Result<MoveValues, Stopped> {
    let mut values = [None; 4];
    for (value, after) in values.iter_mut().zip(afters) {
        *value = after.as_ref().map(&mut value_of).transpose()?;
    }
    Ok(values)
}
