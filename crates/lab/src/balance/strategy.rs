//! The ways of playing that a balance test sets against each other.

use std::sync::Arc;

use serde::Serialize;
use tilewright_blocks::patterns::Player;
use tilewright_blocks::{Blocks, Bot, Move, Rules, Step};
use tilewright_core::{Budget, Game, Nodes, SearchControl, Seed, Stopped};

use super::cycle::Cycle;

/// Enough for a narrow beam through the previews, or for none without them. A pattern player spends none.
const EXPERT_BUDGET: Budget = Budget::Nodes(Nodes::of::<2_000>());

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Bred under the rules on test.
    Bred,
    BredForBaseline,
    /// Bred under the rules on test, with only a few patterns.
    FewPatterns,
    Cycle,
    /// A search that knows the rules. It keeps a weak run from making the simple ones look good.
    Expert,
}

impl Kind {
    pub fn is_simple(self) -> bool {
        matches!(self, Self::FewPatterns | Self::Cycle)
    }
}

pub enum Policy {
    Bot(Bot),
    Cycle(Cycle),
}

impl Policy {
    fn next_move(&self, game: &Blocks, moves: u64, control: &dyn SearchControl) -> Option<Move> {
        match self {
            Self::Bot(bot) => bot.search(game, EXPERT_BUDGET, control).best_move(),
            Self::Cycle(cycle) => {
                cycle.aim(moves).and_then(|(turns, column)| game.nearest_move(turns, column))
            }
        }
    }

    /// Plays one game, shows each step with the level before it and the game after, and gives the start
    /// and the end.
    pub fn play(
        &self,
        (rules, max_pieces): (&Arc<Rules>, u64),
        seed: u64,
        control: &dyn SearchControl,
        mut show: impl FnMut(Step, u64, &Blocks),
    ) -> Result<[Blocks; 2], Stopped> {
        let mut rng = Seed::from(seed).for_start();
        let start = Blocks::standard(rules.clone(), &mut rng);
        let mut game = start.clone();
        for moves in 0..max_pieces {
            let action = (!game.is_over()).then(|| self.next_move(&game, moves, control));
            let Some(action) = action.flatten() else { break };
            if !control.proceed() {
                return Err(Stopped);
            }
            let level = game.level();
            show(game.play(action, &mut rng).expect("a strategy makes legal moves"), level, &game);
        }
        Ok([start, game])
    }
}

/// A few patterns, in words that a reader can draw.
pub fn in_words(player: &Player) -> String {
    let words = player
        .patterns()
        .map(|(pattern, weight)| format!("{weight:+} × `{}`", pattern.rows().join("/")));
    format!(
        "leave the field with the highest {}, where `#` is filled, `.` is empty, `?` is either and `/` parts rows",
        words.collect::<Vec<_>>().join(" ")
    )
}
