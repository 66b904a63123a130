//! How a bot describes itself.

use serde::Serialize;

use crate::{Invalid, quoted};

/// What a bot needs and what its values mean.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct BotInfo {
    /// What a request calls it.
    pub name: &'static str,
    /// How it plays.
    pub description: &'static str,
    /// The rules or files that the bot depends on.
    pub needs: &'static str,
    /// The name of what its values measure.
    pub unit: &'static str,
    /// How to read a value. Higher is always better.
    pub values: &'static str,
}

impl BotInfo {
    /// The last entry of every catalogue.
    pub const AUTO: Self = Self {
        name: "auto",
        description: "The strongest bot for the rules, and the default. Answers name its choice.",
        needs: "nothing",
        unit: "varies",
        values: "those of the bot that it chose",
    };

    /// The refusal of a name that a catalogue lacks.
    pub fn unknown(name: &str, catalogue: &[Self]) -> Invalid {
        let known: Vec<_> = catalogue.iter().map(|info| info.name).collect();
        Invalid::request(format!("bot: {} is not one of {}", quoted(name), known.join(", ")))
    }
}
