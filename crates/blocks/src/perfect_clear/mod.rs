//! Perfect clears: moves that leave the field empty.

mod answer;
mod queue_pattern;
#[cfg(test)]
mod tests;

pub use self::answer::{ClearTerms, PerfectClearQuery, PerfectClears, PlannedMove, Solution};
