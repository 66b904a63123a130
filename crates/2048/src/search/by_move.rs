//! One long pass under a `depth` budget, shared with spare threads. Each move is searched with a
//! table of its own, so that even the count of nodes repeats, whoever searches it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tilewright_core::{NodeLimiter, SearchControl, SearchStats, Stopped};

use super::MoveValues;

/// Stops a search of a move that another thread has finished.
struct Race<'a> {
    control: &'a dyn SearchControl,
    found: &'a OnceLock<(f64, SearchStats)>,
}

impl SearchControl for Race<'_> {
    fn proceed(&self) -> bool {
        self.found.get().is_none() && self.control.proceed()
    }
}

/// `value_of` must begin by clearing the table that it is given.
pub fn values<G: Sync, M: Default>(
    limiter: &mut NodeLimiter,
    table: &mut M,
    afters: &[Option<G>; 4],
    value_of: impl Fn(&G, &mut M, &mut NodeLimiter) -> Result<f64, Stopped> + Sync,
) -> Result<MoveValues, Stopped> {
    let moves: Vec<_> = afters.iter().flatten().map(|after| (after, OnceLock::new())).collect();
    let poll_interval = limiter.poll_interval;
    let search =
        |(after, found): &(&G, OnceLock<_>), table: &mut M, control: &dyn SearchControl| {
            let race = Race { control, found };
            let mut limiter = NodeLimiter::new(&race, poll_interval);
            if let Ok(value) = limiter.poll().and_then(|()| value_of(after, table, &mut limiter)) {
                found.get_or_init(|| (value, limiter.stats));
            }
        };
    let taken = AtomicUsize::new(0);
    let take_moves = |table: &mut M, control: &dyn SearchControl| {
        while let Some(next) = moves.get(taken.fetch_add(1, Ordering::Relaxed)) {
            search(next, table, control);
        }
    };
    let control = limiter.control;
    control.with_help(&|helper| take_moves(&mut M::default(), helper), &mut || {
        take_moves(table, control);
        // A helper may be paused for good, so its move is raced for rather than waited for.
        moves.iter().for_each(|next| search(next, table, control));
    });

    let found: Vec<_> = moves.iter().filter_map(|(_, found)| found.get()).collect();
    found.iter().for_each(|(_, stats)| limiter.stats += *stats);
    if found.len() < moves.len() {
        return limiter.poll().and(Err(Stopped));
    }
    let mut values = found.into_iter().map(|(value, _)| *value);
    Ok(afters.each_ref().map(|after| after.as_ref().and_then(|_| values.next())))
}
