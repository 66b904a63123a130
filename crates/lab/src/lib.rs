//! Long work on any executor: benchmarks, reviews, training, breeding and balance tests.

pub mod balance;
pub mod bench;
pub mod evolution;
mod numbers;
pub mod review;
pub mod train;
