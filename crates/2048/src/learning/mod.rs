//! The `learned` bot's n-tuple network: playing by it, storing it and training it.
//!
//! It values a 4×4 board after a slide by its discounted chance of survival. That quantity means
//! the same at every stage of a game, so with relative tiles all stages share one set of weights.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod checkpoint;
mod fast_forward;
mod huge_array;
mod locate;
mod logistic;
mod model;
mod network;
mod packing;
mod pipeline;
mod prefetch;
mod relative;
mod selectivity;
mod self_play;
mod slides;
mod table;
mod td_update;
#[cfg(test)]
mod tests;
mod trainer;
mod tuples;
mod weights;

pub(crate) use fast_forward::fast_forward;
pub use network::Network;
pub use self_play::TrainingStats;
pub use trainer::Trainer;
