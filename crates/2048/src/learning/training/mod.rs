//! Temporal-difference learning from a network's own games.

mod checkpoint;
mod formation;
mod packing;
mod schedule;
mod self_play;
mod spawner;
mod starts;
mod td_update;
#[cfg(test)]
mod tests;
mod trainer;
mod weights;

pub use self_play::TrainingStats;
pub use trainer::Trainer;
