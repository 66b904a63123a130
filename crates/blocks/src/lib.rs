//! The falling-block game, played one placement at a time: rules, placements, bots and assist.

mod assist;
pub mod balance;
mod bots;
pub mod evolution;
mod grid;
mod notation;
pub mod patterns;
mod placements;
mod position;
mod rules;
mod setup;
pub mod tbp;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod view;

pub use assist::{Assistance, Count};
pub use bots::{Bot, Models};
pub use grid::cells::{Cell, cell_schema};
pub use placements::Perft;
pub use position::state::Blocks;
pub use position::step::Move;
pub use rules::{RuleSet, WrittenRules, presets};
pub use setup::{Query, Setup, Spot};
pub use view::{Placements, Snapshot};
