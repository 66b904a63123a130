//! Rules as data, and the same rules made ready for play.

mod attack;
mod compiled;
pub(crate) mod kicks;
mod pieces;
mod scoring;
mod set;
#[cfg(test)]
mod tests;
mod written;

pub use attack::{Attack, Garbage, HIGHEST_RISE};
pub use compiled::Rules;
pub use kicks::Kicks;
pub use pieces::{Drawing, WrittenPiece};
pub use scoring::{Clear, Points, Scoring, Spin, Streak};
pub use set::{Level, Movement, Randomizer, RuleSet, TopOut};
pub use written::{WrittenRules, preset, presets};
