//! Prunes and rounds trained weights until their file fits a size.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tilewright_core::Executor;

use super::huge_array::HugeArray;
use super::model::Model;
use super::self_play::SelfPlayer;
use super::tuples::{ALL_WEIGHTS, AllIndices, LONG_TUPLES, LONG_WEIGHTS, SHORT_WEIGHTS, relocated};
use super::weights::Weights;

/// The most that a weight's step may be, in units of [`super::model::STEP`], is 2 to this power.
const COARSEST: i32 = 8;
/// What a weight counts for beyond its lookups. A search meets boards that play never does.
const UNSEEN_USES: f32 = 0.25;
const GENTLEST: f32 = 32.0;

pub fn pack(
    weights: Weights,
    four_probability: f64,
    max_bytes: usize,
    moves: u64,
    executor: &dyn Executor,
) -> Vec<u8> {
    let mut lookups = HugeArray::<AtomicU32>::zeroed(LONG_WEIGHTS);
    let lookups = &*lookups.as_mut_slice();
    let count = |indices: &AllIndices| {
        for &index in indices[..LONG_TUPLES].as_flattened() {
            // Not an atomic addition, which is several times slower: a lost count is harmless.
            let count = &lookups[index as usize];
            count.store(count.load(Relaxed).saturating_add(1), Relaxed);
        }
    };
    // With fewer counts, as after a cancellation, the pruning is only less well judged.
    let _ = executor.map(executor.size(), |seed, control| {
        let (mut player, mut played) = (SelfPlayer::new(four_probability, seed as u64), 0);
        while played <= moves / executor.size() as u64 && control.proceed() {
            played += player.play_episode(weights, None, count).moves;
        }
        Ok(())
    });

    let uses = |index: usize| {
        lookups.get(index).map_or(f32::INFINITY, |count| count.load(Relaxed) as f32 + UNSEEN_USES)
    };
    let candidates: Vec<_> = (0..ALL_WEIGHTS as u32)
        .map(|index| (index, relocated(index) as usize))
        .filter(|&(_, place)| weights.state(place)[0] != 0.0)
        .map(|(index, place)| (index, weights.state(place)[0], uses(place)))
        .collect();
    let model_at = |harshness: f32| {
        let kept = candidates
            .iter()
            .filter_map(|&(index, steps, uses)| Some((index, rounded(steps, uses, harshness)?)));
        Model { four_probability, weights: kept.collect() }
    };
    // Compressing is slow, so each miss moves the next try by as much as it missed by.
    let mut harshness = GENTLEST;
    loop {
        let model = model_at(harshness);
        let file = model.to_bytes();
        let excess = file.len() as f32 / max_bytes as f32;
        if file.len() <= max_bytes || model.weights.len() <= SHORT_WEIGHTS {
            return file;
        }
        harshness *= 1.03 * excess.powi(2).min(8.0);
    }
}

/// A weight in whole steps, or nothing if it is not worth its place.
///
/// An error costs its square at each use. So the step that a weight can bear falls with the root of
/// its uses, and a weight that is small against that step is dropped.
fn rounded(steps: f32, uses: f32, harshness: f32) -> Option<i16> {
    let bearable = harshness / uses.sqrt();
    let step = 2_f32.powi((bearable.log2().floor() as i32).clamp(0, COARSEST));
    let whole = ((steps / step).round() * step) as i16;
    (whole != 0 && steps.abs() > bearable).then_some(whole)
}
