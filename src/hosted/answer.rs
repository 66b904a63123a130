//! A bot's analysis, as the API and `best-move --json` give it.

use std::time::Instant;

use serde::Serialize;
use tilewright_core::{Bot, Budget, SearchControl, SearchReport};

use super::game::HostedGame;

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Answer<G: HostedGame> {
    #[serde(rename = "move")]
    pub best: Option<G::Best>,
    #[serde(flatten)]
    pub search: SearchReport,
    pub moves: Vec<G::RankedMove>,
}

impl<G: HostedGame> Answer<G> {
    /// Asks `bot`, on a clock that started at `since`.
    pub fn find(
        position: &G,
        bot: &G::Bot,
        budget: Budget,
        since: Instant,
        control: &dyn SearchControl,
    ) -> Self {
        let analysis = bot.analyze(position, budget, control);
        let moves = position.describe(&analysis.choices, control);
        Self {
            best: moves.first().map(G::best_move),
            search: SearchReport::new(bot, &analysis, since),
            moves,
        }
    }
}
