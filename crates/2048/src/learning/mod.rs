//! The `learned` bot's n-tuple network: playing by it, storing it and training it.
//!
//! It values a 4×4 board after a slide by its discounted chance of survival. That quantity means
//! the same at every stage of a game, so with relative tiles all stages share one set of weights.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod checkpoint;
mod effort;
mod huge_array;
mod lesson;
mod model;
mod network;
mod packing;
mod pipeline;
mod prefetch;
mod relative;
mod self_play;
mod slides;
mod sprint;
mod table;
#[cfg(test)]
mod tests;
mod trainer;
mod tuples;
mod weights;

pub use network::Network;
pub use self_play::Played;
pub use sprint::sprint;
pub use trainer::Trainer;

/// Turns a sum of weights into a value between 0 and 1.
#[inline(always)]
fn logistic(sum: f32) -> f32 {
    1.0 / (1.0 + (-sum).exp())
}
