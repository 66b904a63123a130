//! 2048: boards, rules, notation, search and bots.

mod bitboard;
mod board;
mod bots;
mod direction;
pub mod exact;
mod game;
pub mod learning;
mod notation;
mod position;
mod rules;
mod search;
mod setup;
mod step;
mod storage;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;

pub use board::{Board, Cell, Slide};
pub use bots::{Bot, Models};
pub use direction::Direction;
pub use notation::{Format, WrittenBoard, picture};
pub use position::{LastMove, Twenty48};
pub use rules::Rules;
pub use setup::{Query, Setup, Start};
pub use step::{Spawn, Step};
