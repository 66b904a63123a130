//! A game in progress, and the moves that change it.

pub mod afterstates;
pub mod assist_settings;
pub mod dealer;
mod incoming;
pub mod observation;
mod simulation;
pub mod state;
pub mod step;
#[cfg(test)]
mod tests;
