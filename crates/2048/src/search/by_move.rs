//! One long pass under a `depth` budget, shared with spare threads. Each move is searched with a
//! table of its own, so that even the count of nodes repeats, whoever searches it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::MoveValues;
use tilewright_core::{Meter, Stopped, Supervisor, Tally};

/// Stops a search of a move that another thread has finished.
struct Race<'a> {
    supervisor: &'a dyn Supervisor,
    found: &'a OnceLock<(f64, Tally)>,
}

impl Supervisor for Race<'_> {
    fn proceed(&self) -> bool {
        self.found.get().is_none() && self.supervisor.proceed()
    }
}

/// `value_of` must begin by clearing the memory that it is given.
pub fn values<G: Sync, M: Default>(
    meter: &mut Meter,
    memory: &mut M,
    afters: &[Option<G>; 4],
    value_of: impl Fn(&G, &mut M, &mut Meter) -> Result<f64, Stopped> + Sync,
) -> Result<MoveValues, Stopped> {
    let moves: Vec<_> = afters.iter().flatten().map(|after| (after, OnceLock::new())).collect();
    let poll_interval = meter.poll_interval;
    let search =
        |(after, found): &(&G, OnceLock<_>), memory: &mut M, supervisor: &dyn Supervisor| {
            let race = Race { supervisor, found };
            let mut meter = Meter::new(&race, poll_interval);
            if let Ok(value) = meter.poll().and_then(|()| value_of(after, memory, &mut meter)) {
                found.get_or_init(|| (value, meter.tally));
            }
        };
    let taken = AtomicUsize::new(0);
    let take_moves = |memory: &mut M, supervisor: &dyn Supervisor| {
        while let Some(next) = moves.get(taken.fetch_add(1, Ordering::Relaxed)) {
            search(next, memory, supervisor);
        }
    };
    let supervisor = meter.supervisor;
    supervisor.with_help(&|helper| take_moves(&mut M::default(), helper), &mut || {
        take_moves(memory, supervisor);
        // A helper may be paused for good, so its move is raced for rather than waited for.
        moves.iter().for_each(|next| search(next, memory, supervisor));
    });

    let found: Vec<_> = moves.iter().filter_map(|(_, found)| found.get()).collect();
    found.iter().for_each(|(_, tally)| meter.tally += *tally);
    if found.len() < moves.len() {
        return meter.poll().and(Err(Stopped));
    }
    let mut values = found.into_iter().map(|(value, _)| *value);
    Ok(afters.each_ref().map(|after| after.as_ref().and_then(|_| values.next())))
}
