//! Rules as data, and the same rules made ready for play.

mod compiled;
mod pieces;
mod scoring;
mod set;
#[cfg(test)]
mod tests;
mod written;

pub use compiled::Rules;
pub use pieces::{Drawing, WrittenPiece};
pub use scoring::{Clear, Points, Scoring, Spin, Streak};
pub use set::{Movement, Randomizer, RuleSet, TopOut};
pub use written::{WrittenRules, preset, presets};
