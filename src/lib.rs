//! Tilewright is a game-and-solver server for 2048 and a falling-block game.
//!
//! Its interfaces are the `tilewright` command and the HTTP API, which the README describes. The
//! library exports only the command's entry point, so that the engines stay free to change.

mod blocks;
mod cli;
mod game;
mod http;
mod jobs;
mod live;
mod pool;
mod store;
mod twenty48;

pub use cli::run;
