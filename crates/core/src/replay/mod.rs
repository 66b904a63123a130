//! A whole game as a file: every standing move with its chance outcome, so it needs no seed.

mod format;
mod parse;
mod part_limit;

pub use format::{Replay, ReplayResult};
