//! Jobs, their files and their queue.

pub mod queue;
pub mod ranges;
pub mod states;
