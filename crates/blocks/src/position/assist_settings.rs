//! How a game's offers are made.

use tilewright_core::{Bounded, ModelHash, Nodes};

/// How many placements assist offers.
pub type OfferCount = Bounded<1, 16>;

#[derive(Clone, Copy, Debug)]
pub struct AssistSettings {
    pub bot: &'static str,
    pub model: Option<ModelHash>,
    pub nodes: Nodes,
    pub count: OfferCount,
}
