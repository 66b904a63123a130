//! The falling-block game, played one placement at a time: rules, placements, bots and assist.

mod assist;
pub mod balance;
mod bots;
mod cells;
pub mod evolution;
mod field;
mod hand;
mod lanes;
mod notation;
mod options;
pub mod patterns;
mod perft;
mod piece;
mod placements;
mod position;
mod rules;
mod setup;
mod step;
mod supply;
pub mod tbp;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod view;

pub use assist::{Assistance, Count};
pub use bots::{Bot, Models};
pub use cells::{Cell, cell_schema};
pub use perft::Perft;
pub use position::Blocks;
pub use rules::{RuleSet, WrittenRules, presets};
pub use setup::{Query, Setup, Spot};
pub use step::Move;
pub use view::{Placements, Snapshot};
