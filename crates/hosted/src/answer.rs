//! A bot's analysis, as the API and `best-move --json` give it.

use std::time::Instant;

use serde::Serialize;
use tilewright_core::{SearchControl, SearchReport};

use super::game::{HostedGame, Question, Ranking};

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Answer<G: HostedGame> {
    #[serde(rename = "move")]
    pub best: Option<G::Best>,
    #[serde(flatten)]
    pub search: SearchReport,
    #[serde(flatten)]
    pub subject: G::Subject,
    pub moves: Vec<G::RankedMove>,
}

impl<G: HostedGame> Answer<G> {
    /// Asks a bot, on a clock that started at `since`. `on_depth` is shown each depth as it is finished.
    pub fn find(
        position: &G,
        question: Question<G>,
        since: Instant,
        control: &dyn SearchControl,
        on_depth: Option<&dyn Fn(Self)>,
    ) -> Self {
        let bot = question.bot;
        let answer = |Ranking::<G> { analysis, subject, moves }| Self {
            best: moves.first().map(G::best_move),
            search: SearchReport::new(bot, &analysis, since),
            subject,
            moves,
        };
        let on_depth = on_depth.map(|show| move |ranking| show(answer(ranking)));
        answer(position.rank(question, control, on_depth.as_ref().map(|show| show as _)))
    }
}
