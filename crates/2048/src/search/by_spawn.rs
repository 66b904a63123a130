//! One long pass under a time budget, shared with spare threads. The pieces are the boards after each
//! move and spawn. A value depends on the board and the depth alone, so all can share one table.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::expectimax::{Expectimax, Pass};
use super::table::Memory;
use super::{Evaluator, Grid, MoveValues, Spawned};
use tilewright_core::{Meter, Stopped, Supervisor, Tally};

struct Piece<G> {
    way: usize,
    after: G,
    spawned: Spawned<G>,
    value: OnceLock<f64>,
}

/// What [`Expectimax::value`] gives for each of `afters`, to the bit, at a depth of 3 or more.
pub fn values<G: Grid, E: Evaluator<G>, M: Memory>(
    pass: Pass<E, M>,
    meter: &mut Meter,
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
    let search = |piece: &Piece<G>, meter: &mut Meter| {
        if piece.value.get().is_none() {
            let value =
                Expectimax::new(pass, meter).after_spawn(&piece.after, &piece.spawned, depth)?;
            piece.value.get_or_init(|| value);
        }
        Ok(())
    };
    let taken = AtomicUsize::new(0);
    let take_pieces = |meter: &mut Meter| {
        std::iter::from_fn(|| pieces.get(taken.fetch_add(1, Ordering::Relaxed)))
            .try_for_each(|piece| search(piece, meter))
    };

    let (helped, poll_interval) = (Mutex::new(Tally::default()), meter.poll_interval);
    let help = |supervisor: &dyn Supervisor| {
        let mut meter = Meter::new(supervisor, poll_interval);
        let _ = meter.poll().and_then(|()| take_pieces(&mut meter));
        *helped.lock() += meter.tally;
    };
    let mut outcome = Ok(());
    meter.supervisor.with_help(&help, &mut || {
        // What a helper has not finished is searched again, through the subtrees it left in the table.
        outcome = take_pieces(meter)
            .and_then(|()| pieces.iter().try_for_each(|piece| search(piece, meter)));
    });
    meter.tally += helped.into_inner();
    outcome?;

    let mut sums = [0.0; 4];
    for Piece { way, spawned, value, .. } in &pieces {
        sums[*way] += pass.odds_of(spawned) * value.get().expect("every piece was searched");
    }
    Ok(std::array::from_fn(|way| {
        afters[way].map(|after| sums[way] / f64::from(after.empty_count()))
    }))
}
