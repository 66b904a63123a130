//! A falling-block game, played one placement at a time, and bots that play it.
//!
//! ```
//! use std::time::Duration;
//! use tilewright_blocks::{Bot, Budget, Query};
//!
//! let position = Query::new("##......../#...######/##.#######", "T", "IOS").checked()?;
//! let analysis = Bot::default().analyze(&position, Budget::Time(Duration::from_millis(10)));
//! println!("{:?}", analysis.best_move());
//! # Ok::<(), tilewright_blocks::Invalid>(())
//! ```
//!
//! A [`Blocks`] is a game in progress, [`WrittenRules`] choose its rules, and a [`Bot`] ranks its moves.
//! [`patterns`] has players that are bred, and [`tbp`] speaks to other programs' front ends.
//!
//! The `schema` feature adds OpenAPI schemas, through utoipa.

#![warn(missing_docs)]

mod actions;
mod assist;
mod bots;
mod clear_search;
mod duel;
mod export;
mod game;
mod grid;
mod notation;
pub mod patterns;
mod perfect_clear;
mod placements;
mod position;
mod prospects;
mod rules;
mod setup;
mod storage;
pub mod tbp;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod view;

pub use actions::{ActionSet, Afterstate, NumberedGame};
pub use assist::fields::{AssistFields, AssistNodes};
pub use assist::offers::Assistance;
pub use bots::{Bot, Models, Preferences, Style};
pub use duel::Duel;
pub use grid::cells::{Cell, Cells};
pub use grid::piece::Name as PieceName;
#[cfg(feature = "schema")]
pub use grid::schema::cell_schema;
pub use notation::{Page, WrittenField, WrittenQueue};
pub use perfect_clear::{ClearTerms, PerfectClearQuery, PerfectClears, PlannedMove, Solution};
pub use placements::{Key, Perft};
pub use position::assist_settings::OfferCount;
pub use position::state::Blocks;
pub use position::step::{Drawn, Holes, Move, Step};
pub use prospects::Prospects;
pub use rules::{
    Attack, Clear, Drawing, Garbage, Kicks, Level, Movement, Points, Randomizer, RuleSet, Rules,
    Scoring, Spin, TopOut, WrittenPiece, WrittenRules, presets,
};
pub use setup::{Combo, IncomingRows, PlacementsQuery, Query, Setup, Start};
/// The traits, budgets and errors that all of Tilewright's games share.
pub use tilewright_core as core;
pub use tilewright_core::{Analysis, Budget, Choice, Depth, Game, Illegal, Invalid, Nodes, Seed};
pub use view::{LastMove, PlacementView, Placements, RankedMove, Snapshot, View};
