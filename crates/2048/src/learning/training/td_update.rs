//! What the network learns from a finished episode.

use super::formation::{large_tiles, misplaced};
use super::schedule::Hyperparameters;
use super::weights::Weights;
use crate::bitboard::Bitboard;
use crate::learning::logistic::logistic;
use crate::learning::oriented::{Indices, locate};
use crate::learning::pipeline::pipeline;

/// The logistic is flat near 1, where most boards are, so errors there count for more. This bounds it.
const MIN_SLOPE: f32 = 0.005;
/// How fully they are made up for. Near 1, training diverges.
const EMPHASIS: f32 = 0.7;

/// A board straight after a slide, and the sum of its weights when the slide was chosen.
#[derive(Clone, Copy)]
pub struct Visit {
    pub board: Bitboard,
    pub sum: i32,
}

/// Moves the boards of `path` towards their λ-returns, last board first. `next` is the value of the
/// board that follows the last, and `draw`, from 0 to 1, decides which of the small errors count.
pub fn learn(weights: Weights, parameters: &Hyperparameters, path: &[Visit], next: f32, draw: f32) {
    let Hyperparameters { rates, discount, hazard, lambda, min_error } = *parameters;
    let discounted = |value: f32| (1.0 - discount) + discount * value;
    let (mut target, mut credit, mut updates) = (discounted(next), draw, Vec::new());
    let (mut large, mut safety) = (Bitboard(0), 1.0);
    for &Visit { board, sum } in path.iter().rev() {
        if large_tiles(board) != large {
            large = large_tiles(board);
            safety = 1.0 - hazard * misplaced(large) as f32;
        }
        target *= safety;
        let value = logistic(sum);
        let error = (target - value) * (0.25 / (value * (1.0 - value) + MIN_SLOPE)).powf(EMPHASIS);
        credit += (error.abs() / min_error).min(1.0);
        if credit >= 1.0 {
            credit -= 1.0;
            updates.push((board, value + error.abs().max(min_error).copysign(error)));
        }
        target = discounted(lambda * target + (1.0 - lambda) * value);
    }
    pipeline(
        updates.len(),
        #[inline(always)]
        |number, indices: &mut Indices| {
            locate(weights.layout, updates[number].0, indices);
            weights.prepare_to_learn(indices);
        },
        // Measured afresh, since the updates before it have moved weights that this board shares.
        #[inline(always)]
        |number, indices| {
            weights.learn(indices, updates[number].1 - logistic(weights.sum(indices)), rates)
        },
    );
}
