//! One long pass under a time budget, shared with spare threads. The subtrees start at the boards after each
//! move and spawn. A value depends on the board and the depth alone, so all can share one table.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use tilewright_core::{NodeLimiter, SearchControl, SearchStats, Stopped};

use super::expectimax::{Expectimax, Pass};
use super::table::TranspositionTable;
use super::{Evaluator, Grid, MoveValues, Spawned};

struct Subtree<G> {
    way: usize,
    after: G,
    spawned: Spawned<G>,
    value: OnceLock<f64>,
}

/// What [`Expectimax::value`] gives for each of `afters`, to the bit, at a depth of 3 or more.
pub fn values<G: Grid, E: Evaluator<G>, M: TranspositionTable>(
    pass: Pass<E, M>,
    limiter: &mut NodeLimiter,
    afters: &[Option<G>; 4],
    depth: u8,
) -> Result<MoveValues, Stopped> {
    let mut subtrees = Vec::new();
    for (way, &after) in
        afters.iter().enumerate().filter_map(|(way, after)| Some((way, after.as_ref()?)))
    {
        if pass.exact(&after).is_some() {
            continue;
        }
        let spawns = after.after_spawns().flatten().filter(|spawned| pass.odds_of(spawned) > 0.0);
        subtrees.extend(spawns.map(|spawned| Subtree {
            way,
            after,
            spawned,
            value: OnceLock::new(),
        }));
    }
    let search = |subtree: &Subtree<G>, limiter: &mut NodeLimiter| {
        if subtree.value.get().is_none() {
            let value = Expectimax::new(pass, limiter).after_spawn(
                &subtree.after,
                &subtree.spawned,
                depth,
            )?;
            subtree.value.get_or_init(|| value);
        }
        Ok(())
    };
    let taken = AtomicUsize::new(0);
    let take_subtrees = |limiter: &mut NodeLimiter| {
        std::iter::from_fn(|| subtrees.get(taken.fetch_add(1, Ordering::Relaxed)))
            .try_for_each(|subtree| search(subtree, limiter))
    };

    let (helped, poll_interval) = (Mutex::new(SearchStats::default()), limiter.poll_interval);
    let help = |control: &dyn SearchControl| {
        let mut limiter = NodeLimiter::new(control, poll_interval);
        let _ = limiter.poll().and_then(|()| take_subtrees(&mut limiter));
        *helped.lock() += limiter.stats;
    };
    let mut outcome = Ok(());
    limiter.control.with_help(&help, &mut || {
        // What a helper has not finished is searched again, through the subtrees it left in the table.
        outcome = take_subtrees(limiter)
            .and_then(|()| subtrees.iter().try_for_each(|subtree| search(subtree, limiter)));
    });
    limiter.stats += helped.into_inner();
    outcome?;

    let mut sums = [0.0; 4];
    for Subtree { way, spawned, value, .. } in &subtrees {
        sums[*way] += pass.odds_of(spawned) * value.get().expect("every subtree was searched");
    }
    Ok(std::array::from_fn(|way| {
        afters[way]
            .map(|after| pass.exact(&after).unwrap_or(sums[way] / f64::from(after.empty_count())))
    }))
}
