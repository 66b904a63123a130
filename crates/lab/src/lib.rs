//! Long work on any executor: benchmarks, reviews, training, breeding and balance tests.

pub mod bench;
pub mod review;
pub mod train;

pub use tilewright_blocks::{balance, evolution};
