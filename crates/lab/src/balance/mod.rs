//! Balance testing: whether a change of rules lets a simple, unforeseen strategy get the top score.

mod cycle;
mod entry;
mod estimate;
mod findings;
mod page;
mod plots;
mod record;
mod report;
mod search;
mod strategy;
#[cfg(test)]
mod tests;
mod text;

pub use self::findings::{Code, Verdict};
pub use self::report::{Finding, Report};
pub use self::search::{Balance, MaxPieces, Settings};
