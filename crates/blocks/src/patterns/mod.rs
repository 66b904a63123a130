//! The pattern player, and the two recipes that breed it.
//!
//! Nothing here can know a rule: it imports nothing of blocks, which a test checks. Through an
//! [`Arena`] it is shown fields and told a final score.

mod appraiser;
mod axes;
mod contest;
mod dilemmas;
mod flock;
mod lineage;
mod pattern;
mod player;
mod population;
#[cfg(test)]
mod tests;
mod windows;

pub use appraiser::{Appraiser, Desk};
pub use contest::{Arena, Chooser, Contest, Outcome};
pub use player::{MOST_PATTERNS, Player, Weighted};
pub use population::{Population, Recipe};
pub use windows::Field;
