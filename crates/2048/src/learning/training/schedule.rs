//! What training aims at, and how fast it learns, as a run goes on.

use super::weights::Rates;
use crate::shape::Shape;

const LONG_RATE: f32 = 0.055;
/// The short tuples do most of the early learning, but later their noise hides the long ones'
/// detail. Their rate has halved after this many moves, and it goes on falling.
const SHORT_RATE: f32 = 0.12;
const SHORT_RATE_HALVED: f32 = 100e6;
/// The rates fall to nothing over this last share of a run, which lets the weights settle.
const DECAY_SHARE: f32 = 0.5;

/// The first of each pair below finds a good formation quickly, and the last makes the better
/// player. Each goes from one to the other over this many moves.
const WARM_UP_MOVES: f32 = 200e6;
const HORIZON: [f32; 2] = [100.0, 250.0];
const HAZARD: [f32; 2] = [0.002, 0.0004];
const LAMBDA: [f32; 2] = [0.7, 0.5];
const MIN_ERROR: [f32; 2] = [0.1, 0.06];

pub struct Hyperparameters {
    pub rates: Rates,
    /// Surviving each further move counts for this much of the one before.
    pub discount: f32,
    /// The chance of dying that a move is charged for each large tile out of place.
    pub hazard: f32,
    /// How much of a board's target comes from later boards than the next.
    pub lambda: f32,
    /// Updates cost several times what lookups do. So a board whose error is a tenth of this is
    /// updated one time in ten, by ten times as much.
    pub min_error: f32,
}

impl Hyperparameters {
    /// `moves` have been played, and `left` is the share of the run that is still to come.
    pub fn new(shape: Shape, moves: u64, left: f32) -> Self {
        let (decay, moves) = ((left / DECAY_SHARE).min(1.0), moves as f32);
        let slowdown = (1.0 + 3.0 * moves / SHORT_RATE_HALVED).sqrt();
        let scheduled =
            |[first, last]: [f32; 2]| first * (last / first).powf((moves / WARM_UP_MOVES).min(1.0));
        Self {
            rates: Rates { long: decay * LONG_RATE, short: decay * SHORT_RATE / slowdown },
            discount: 1.0 - 1.0 / scheduled(HORIZON),
            hazard: if shape == Shape::STANDARD { scheduled(HAZARD) } else { 0.0 },
            lambda: scheduled(LAMBDA),
            min_error: scheduled(MIN_ERROR),
        }
    }
}
