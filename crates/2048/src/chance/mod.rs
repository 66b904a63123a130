//! The chance that the default bot goes on from a move to make a tile.

#[cfg(feature = "tune")]
pub mod calibration;
mod chances;
mod estimate;
mod forecast;
mod hazard;
mod lookahead;
mod prospects;
#[cfg(test)]
mod tests;

pub use forecast::Forecast;
pub use prospects::Prospects;
