//! The `learned` bot's n-tuple network: playing by it, storing it and training it.
//!
//! It values a board after a slide by its discounted chance of survival. That quantity means the
//! same at every stage of a game, so all stages share one set of weights.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod evaluator;
mod fast_forward;
mod huge_array;
mod logistic;
mod model;
mod network;
mod oriented;
mod pipeline;
mod play;
mod prefetch;
mod relative;
mod selectivity;
mod slides;
mod sparse;
mod sum_cache;
mod symmetric;
#[cfg(test)]
mod tests;
mod training;

pub(crate) use fast_forward::fast_forward;
pub use network::Network;
pub(crate) use play::{scaled_to_fit, value_moves};
pub(crate) use selectivity::least_searched;
pub use training::{Trainer, TrainingStats};
