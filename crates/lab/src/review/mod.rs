//! A played game beside a bot's advice: what each move lost, the blunders, and an accuracy.

mod judgement;
mod report;
mod reviewable;
#[cfg(test)]
mod tests;

pub use judgement::{MoveReview, Turn, turns};
pub use report::{Review, Summary};
pub use reviewable::{Outcome, Reviewable, Verdict};
