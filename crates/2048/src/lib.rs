//! The rules of 2048 on boards from 2×2 to 16×16, and bots that play it.
//!
//! ```
//! use std::time::Duration;
//! use tilewright_2048::{Board, Bot, Budget};
//!
//! let board: Board = "2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8".parse()?;
//! let analysis = Bot::default().analyze(&board, Budget::Time(Duration::from_millis(10)));
//! println!("{:?}", analysis.best_move());
//! # Ok::<(), tilewright_2048::Invalid>(())
//! ```
//!
//! A [`Board`] slides, a [`Twenty48`] is a game with its rules and score, and a [`Bot`] ranks moves.
//! Its [`Forecast`] adds each move's chance of making a tile. [`exact`] solves small boards, and
//! [`learning`] trains the networks that play on others, and beside the [`book`] on 4×4.
//!
//! A [`ModelSet`](core::ModelSet) chooses a bot by name, and loads a model's file:
//!
//! ```no_run
//! use std::fs::File;
//!
//! use tilewright_2048::core::{ModelSet, SearchLimits};
//! use tilewright_2048::{Board, Budget, Twenty48};
//!
//! let game = Twenty48::from("2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8".parse::<Board>()?);
//!
//! let built_in = ModelSet::<Twenty48>::unrestricted(Default::default());
//! let heuristic = built_in.choose(Some("heuristic"), &game)?;
//!
//! let loaded = ModelSet::<Twenty48>::read(File::open("network.bin")?)?;
//! let learned = loaded.choose(None, &game)?;
//!
//! for bot in [heuristic, learned] {
//!     println!("{:?}", bot.search(&game, Budget::Default, &SearchLimits::default()).best_move());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `schema` feature adds OpenAPI schemas, through utoipa.

#![warn(missing_docs)]

mod bitboard;
mod board;
pub mod book;
mod bots;
mod chance;
mod direction;
pub mod exact;
mod five_by_five;
mod game;
pub mod learning;
mod lockstep;
mod notation;
mod position;
mod rules;
mod search;
mod setup;
mod shape;
mod step;
mod storage;
mod target;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod verse;

pub use board::{Board, Cell, Slide};
pub use bots::{Bot, Models};
#[cfg(feature = "tune")]
pub use chance::calibration;
pub use chance::{Forecast, Prospects};
pub use direction::Direction;
pub use lockstep::{Lockstep, LockstepOutcome};
pub use notation::{Format, WrittenBoard, picture};
pub use position::{LastMove, Twenty48};
pub use rules::Rules;
pub use setup::{Query, Setup, Start};
pub use step::{Spawn, Step};
pub use target::Target;
/// The traits, budgets and errors that all of Tilewright's games share.
pub use tilewright_core as core;
pub use tilewright_core::{Analysis, Budget, Choice, Depth, Game, Illegal, Invalid, Nodes, Seed};
