//! Tilewright is a game-and-solver server for 2048 and a falling-block game.
//!
//! Its interfaces are the `tilewright` command and the HTTP API, which the README describes. The
//! engines are libraries of their own, in `crates/`.

mod cli;
mod http;
mod jobs;
mod live;
mod pool;
mod store;

pub use cli::run;
use tilewright_hosted as hosted;
