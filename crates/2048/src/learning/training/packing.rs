//! Prunes and rounds trained weights until their file fits a size.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tilewright_core::Executor;

use super::self_play::SelfPlayer;
use super::weights::Weights;
use crate::learning::huge_array::HugeArray;
use crate::learning::model::{self, Variant};
use crate::learning::oriented::{Indices, WEIGHTS};

/// The most that a weight's step may be, in the model's own steps, is 2 to this power.
const COARSEST: i32 = 8;
/// What a weight counts for beyond its lookups. A search meets boards that play never does.
const UNSEEN_USES: f32 = 0.25;
const FINEST: f32 = 32.0;

pub fn pack(
    weights: Weights,
    variant: Variant,
    max_bytes: usize,
    moves: u64,
    executor: &dyn Executor,
) -> Vec<u8> {
    let mut lookups = HugeArray::<AtomicU32>::zeroed(WEIGHTS);
    let lookups = &*lookups.as_mut_slice();
    let count = |indices: &Indices| {
        for &index in indices.as_flattened() {
            // Not an atomic addition, which is several times slower: a lost count is harmless.
            let count = &lookups[index as usize];
            count.store(count.load(Relaxed).saturating_add(1), Relaxed);
        }
    };
    // With fewer counts, as after a cancellation, the pruning is only less well judged.
    let _ = executor.map(executor.size(), |seed, control| {
        let (mut player, mut played) = (SelfPlayer::new(variant, seed as u64), 0);
        while played <= moves / executor.size() as u64 && control.proceed() {
            played += player.play_episode(weights, None, count).moves;
        }
        Ok(())
    });

    let uses = |index: usize| lookups[index].load(Relaxed) as f32 + UNSEEN_USES;
    let candidates: Vec<_> = (0..WEIGHTS)
        .filter(|&index| weights.state(index)[0] != 0.0)
        .map(|index| (index as u32, weights.state(index)[0], uses(index)))
        .collect();
    // Compressing is slow, so each miss moves the next try by as much as it missed by.
    let mut coarseness = FINEST;
    loop {
        let kept: Vec<_> = candidates
            .iter()
            .filter_map(|&(index, steps, uses)| Some((index, rounded(steps, uses, coarseness)?)))
            .collect();
        let file = model::to_bytes(variant, &kept);
        let excess = file.len() as f32 / max_bytes as f32;
        if file.len() <= max_bytes || kept.is_empty() {
            return file;
        }
        coarseness *= 1.03 * excess.powi(2).min(8.0);
    }
}

/// A weight in whole steps, or nothing if it is not worth its place.
///
/// An error costs its square at each use. So the step that a weight can bear falls with the root of
/// its uses, and a weight that is small against that step is dropped.
fn rounded(steps: f32, uses: f32, coarseness: f32) -> Option<i16> {
    let bearable = coarseness / uses.sqrt();
    let step = 2_f32.powi((bearable.log2().floor() as i32).clamp(0, COARSEST));
    let whole = ((steps / step).round() * step) as i16;
    (whole != 0 && steps.abs() > bearable).then_some(whole)
}
