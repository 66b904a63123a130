//! A game in progress, and the moves that change it.

pub mod assist_terms;
pub mod hand;
pub mod options;
mod simulation;
pub mod state;
pub mod step;
pub mod supply;
