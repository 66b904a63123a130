//! The pattern player, and the two recipes that breed it.
//!
//! Nothing here can know a rule: it imports nothing of blocks, which a test checks. Through an
//! [`Arena`] it is shown fields and told a final score.

mod axes;
mod decisions;
mod evaluator;
mod evolution_strategy;
mod pattern;
mod player;
mod population;
mod steady_state;
#[cfg(test)]
mod tests;
mod tournament;
mod windows;

pub use evaluator::{PatternEvaluator, Scratch};
pub use player::{MAX_PATTERNS, Player, Weighted};
pub use population::{Population, Recipe};
pub use tournament::{Arena, Chooser, Outcome, Tournament};
pub use windows::Field;
