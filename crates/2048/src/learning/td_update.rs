//! What the network learns from a finished game.

use super::locate::locate_all;
use super::logistic::logistic;
use super::pipeline::pipeline;
use super::tuples::AllIndices;
use super::weights::{Rates, Weights};
use crate::bitboard::Bitboard;

/// A move earns 1 − γ, and death 0.
const GAMMA: f32 = 0.998;
const LAMBDA: f32 = 0.55;
/// Updates cost several times what lookups do. So a board whose error is a tenth of this is updated
/// one time in ten, by ten times as much.
const MIN_ERROR: f32 = 0.05;
/// The logistic is flat near 1, where most boards are, so errors there count for more. This bounds it.
const MIN_SLOPE: f32 = 0.01;

/// A board straight after a slide, and the sum of its weights when the slide was chosen.
#[derive(Clone, Copy)]
pub struct Visit {
    pub board: Bitboard,
    pub sum: f32,
}

/// Moves the boards of `path` towards their λ-returns, last board first. `end` is what the last is
/// worth, and `draw`, from 0 to 1, decides which of the small errors count.
pub fn learn(weights: Weights, rates: Rates, path: &[Visit], end: f32, draw: f32) {
    let (mut target, mut credit, mut updates) = (end, draw, Vec::new());
    for &Visit { board, sum } in path.iter().rev() {
        let value = logistic(sum);
        let error = (target - value) * (0.25 / (value * (1.0 - value) + MIN_SLOPE)).sqrt();
        credit += (error.abs() / MIN_ERROR).min(1.0);
        if credit >= 1.0 {
            credit -= 1.0;
            updates.push((board, value + error.abs().max(MIN_ERROR).copysign(error)));
        }
        target = (1.0 - GAMMA) + GAMMA * (LAMBDA * target + (1.0 - LAMBDA) * value);
    }
    pipeline(
        updates.len(),
        #[inline(always)]
        |number, indices: &mut AllIndices| {
            locate_all(updates[number].0, indices);
            weights.prepare_to_learn(indices);
        },
        // Measured afresh, since the updates before it have moved weights that this board shares.
        #[inline(always)]
        |number, indices| {
            weights.learn(indices, updates[number].1 - logistic(weights.sum(indices)), rates)
        },
    );
}
