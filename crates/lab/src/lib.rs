//! Long work on Tilewright's games, on any [`Executor`](tilewright_core::Executor).
//!
//! [`mod@bench`] measures a bot, [`review`] grades a played game, [`train`] trains a 2048 network,
//! [`matches`] sets two blocks bots against each other, [`evolution`] breeds a blocks player, and
//! [`balance`] looks for exploits in a rule set of blocks.
//!
//! The `schema` feature adds OpenAPI schemas, through utoipa.

#![warn(missing_docs)]

pub mod balance;
pub mod bench;
pub mod evolution;
pub mod matches;
mod numbers;
pub mod review;
pub mod train;
