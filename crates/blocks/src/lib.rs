//! The falling-block game, played one placement at a time: rules, placements, bots and assist.

mod assist;
mod bots;
mod game;
mod grid;
mod notation;
pub mod patterns;
mod placements;
mod position;
mod rules;
mod setup;
mod storage;
pub mod tbp;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod view;

pub use assist::fields::AssistFields;
pub use assist::offers::Assistance;
pub use bots::{Bot, Models, Style};
pub use grid::cells::cell_schema;
pub use grid::cells::{Cell, Cells};
pub use grid::piece::Name as PieceName;
pub use notation::{WrittenField, WrittenQueue};
pub use placements::Perft;
pub use position::assist_terms::Count;
pub use position::state::Blocks;
pub use position::step::{Drawn, Move, Step};
pub use rules::{
    Clear, Drawing, Movement, Points, Randomizer, RuleSet, Rules, Scoring, Spin, TopOut,
    WrittenPiece, WrittenRules, presets,
};
pub use setup::{Query, Setup, Spot, Start};
pub use view::{Placements, Ranked, Snapshot, View};
