//! One long pass under a time budget, shared with spare threads. The pieces are the boards after each
//! move and spawn. A value depends on the board and the depth alone, so all can share one table.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use tilewright_core::{NodeLimiter, SearchControl, SearchStats, Stopped};

use super::expectimax::{Expectimax, Pass};
use super::table::Memory;
use super::{Evaluator, Grid, MoveValues, Spawned};

struct Piece<G> {
    way: usize,
    after: G,
    spawned: Spawned<G>,
    value: OnceLock<f64>,
}

/// What [`Expectimax::value`] gives for each of `afters`, to the bit, at a depth of 3 or more.
pub fn values<G: Grid, E: Evaluator<G>, M: Memory>(
    pass: Pass<E, M>,
    limiter: &mut NodeLimiter,
    afters: &[Option<G>; 4],
    depth: u8,
) -> Result<MoveValues, Stopped> {
    let mut pieces = Vec::new();
    for (way, &after) in
        afters.iter().enumerate().filter_map(|(way, after)| Some((way, after.as_ref()?)))
    {
        let spawns = after.after_spawns().flatten().filter(|spawned| pass.odds_of(spawned) > 0.0);
        pieces.extend(spawns.map(|spawned| Piece { way, after, spawned, value: OnceLock::new() }));
    }
    let search = |piece: &Piece<G>, limiter: &mut NodeLimiter| {
        if piece.value.get().is_none() {
            let value =
                Expectimax::new(pass, limiter).after_spawn(&piece.after, &piece.spawned, depth)?;
            piece.value.get_or_init(|| value);
        }
        Ok(())
    };
    let taken = AtomicUsize::new(0);
    let take_pieces = |limiter: &mut NodeLimiter| {
        std::iter::from_fn(|| pieces.get(taken.fetch_add(1, Ordering::Relaxed)))
            .try_for_each(|piece| search(piece, limiter))
    };

    let (helped, poll_interval) = (Mutex::new(SearchStats::default()), limiter.poll_interval);
    let help = |control: &dyn SearchControl| {
        let mut limiter = NodeLimiter::new(control, poll_interval);
        let _ = limiter.poll().and_then(|()| take_pieces(&mut limiter));
        *helped.lock() += limiter.stats;
    };
    let mut outcome = Ok(());
    limiter.control.with_help(&help, &mut || {
        // What a helper has not finished is searched again, through the subtrees it left in the table.
        outcome = take_pieces(limiter)
            .and_then(|()| pieces.iter().try_for_each(|piece| search(piece, limiter)));
    });
    limiter.stats += helped.into_inner();
    outcome?;

    let mut sums = [0.0; 4];
    for Piece { way, spawned, value, .. } in &pieces {
        sums[*way] += pass.odds_of(spawned) * value.get().expect("every piece was searched");
    }
    Ok(std::array::from_fn(|way| {
        afters[way].map(|after| sums[way] / f64::from(after.empty_count()))
    }))
}
