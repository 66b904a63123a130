//! The Tetris Bot Protocol, with its `randomizer` and `move_info` extensions.
//!
//! A [`Session`] is a bot's side of it, and [`front_end`] is the other.

mod bag;
pub mod front_end;
mod messages;
mod session;

pub use self::messages::{Message, Move, MoveInfo, Reply, Start};
pub use self::session::Session;
