//! What hosting adds to a game's rules: requests, views, answers and leaderboards.
//!
//! The server and the Python package both read requests and write answers through this crate, so
//! they take the same fields and refuse them in the same words.

mod answer;
mod blocks;
mod fields;
mod game;
mod packed_replay;
mod past_position;
mod requests;
#[cfg(test)]
mod tests;
mod twenty48;

pub use answer::Answer;
pub use blocks::Detail;
pub use fields::{Fields, Form};
pub use game::{HostedGame, Question};
pub use packed_replay::PackedReplay;
pub use past_position::{PastPosition, Progress};
pub use requests::{BotChoice, GAME_OVER};
pub use twenty48::TileGoal;
