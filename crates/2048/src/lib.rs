//! 2048: boards, rules, notation, search and bots.

mod bitboard;
mod board;
mod bots;
mod direction;
pub mod exact;
pub mod learning;
mod notation;
mod position;
mod rules;
mod search;
mod setup;
mod step;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod view;

pub use board::Board;
pub use bots::{Bot, Models};
pub use direction::Direction;
pub use notation::{Format, WrittenBoard, picture};
pub use position::Twenty48;
pub use rules::Rules;
pub use setup::{Query, Setup};
