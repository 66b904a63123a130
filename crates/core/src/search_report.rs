//! A search's figures, apart from its moves.

use std::time::Instant;

use serde::Serialize;

use crate::{Analysis, Bot, BotInfo, Game};

/// Which bot searched, and how much.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct SearchReport {
    /// The bot that answered; never `auto`.
    pub bot: &'static str,
    /// What the values measure. The list of bots explains each unit.
    pub unit: &'static str,
    /// The deepest finished depth.
    pub depth: u8,
    /// False if a limit of the server's, nearly always that on time, ended the search before its budget did.
    pub complete: bool,
    /// Positions scored, over all depths.
    pub nodes: u64,
    /// Since the question was asked.
    pub elapsed_ms: f64,
}

impl SearchReport {
    /// On a clock that started at `since`.
    pub fn new<G: Game>(bot: &G::Bot, analysis: &Analysis<G>, since: Instant) -> Self {
        let BotInfo { name, unit, .. } = *bot.info();
        Self {
            bot: name,
            unit,
            depth: analysis.depth,
            complete: analysis.complete,
            nodes: analysis.stats.nodes,
            elapsed_ms: since.elapsed().as_micros() as f64 / 1000.0,
        }
    }
}
