//! What a move's loss is, in each game.

use serde::{Deserialize, Serialize};
use tilewright_2048::{Direction, Target, Twenty48};
use tilewright_blocks::{Blocks, Move};
use tilewright_core::{Analysis, Game, SearchControl};

use crate::bench::Benchmarkable;

/// Rounding makes a risk of one in ten a loss of exactly 0.1.
const PRECISION: f64 = 1e9;

/// A game whose moves can be measured on one scale, whichever bot advises.
pub trait Reviewable: Benchmarkable {
    /// The bot that judges this position in the place of one that cannot.
    fn substitute(&self, _bot: &Self::Bot) -> Option<Self::Bot> {
        None
    }

    /// Compares a legal move with the best. Gives nothing if the control says stop.
    fn verdict(
        &self,
        played: Self::Move,
        advice: (&Self::Bot, &Analysis<Self>),
        control: &dyn SearchControl,
    ) -> Option<Verdict<Self>>;
}

/// A move beside the best.
pub struct Verdict<G: Game> {
    /// The move that its loss is measured from.
    pub best: G::Move,
    /// What the two lead to.
    pub outcome: Outcome,
}

/// What a move leads to, and what the best would have.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Outcome {
    /// From 0 to 1: what the move cost of the chance or, on a solved board, of the expected final score.
    pub loss: f64,
    /// The tile that the chances are of making. With none, they are of surviving.
    pub target: Option<Target>,
    /// After the move.
    pub chance: f64,
    /// After the best move.
    pub best_chance: f64,
    /// Those that are expected from the move on, where that is known.
    pub points: Option<f64>,
    /// The same for the best move.
    pub best_points: Option<f64>,
}

impl Outcome {
    fn of_chances(target: Option<Target>, chance: f64, best_chance: f64) -> Self {
        let loss = ((best_chance - chance).max(0.0) * PRECISION).round() / PRECISION;
        Self { loss, target, chance, best_chance, points: None, best_points: None }
    }
}

impl Reviewable for Twenty48 {
    fn substitute(&self, bot: &Self::Bot) -> Option<Self::Bot> {
        bot.substitute(self)
    }

    fn verdict(
        &self,
        played: Direction,
        advice @ (bot, analysis): (&Self::Bot, &Analysis<Self>),
        control: &dyn SearchControl,
    ) -> Option<Verdict<Self>> {
        let prospects = tilewright_2048::Prospects::new(self, played, advice, control);
        let chances = analysis
            .choices
            .iter()
            .filter_map(|own| Some((own.action, prospects.chance(own.action)?)));
        let (safest, best_chance) =
            chances.reduce(|best, own| if own.1 > best.1 { own } else { best })?;
        let outcome = Outcome::of_chances(prospects.target, prospects.chance(played)?, best_chance);
        if !(matches!(bot, tilewright_2048::Bot::Exact(_)) && analysis.complete) {
            return Some(Verdict { best: safest, outcome });
        }
        let (best, own) =
            (analysis.choices.first()?, analysis.choices.iter().find(|own| own.action == played)?);
        let loss = (best.value - own.value) / (self.score() as f64 + best.value).max(1.0);
        let outcome =
            Outcome { loss, points: Some(own.value), best_points: Some(best.value), ..outcome };
        Some(Verdict { best: best.action, outcome })
    }
}

impl Reviewable for Blocks {
    fn verdict(
        &self,
        played: Move,
        (_, analysis): (&Self::Bot, &Analysis<Self>),
        control: &dyn SearchControl,
    ) -> Option<Verdict<Self>> {
        let after = |action| tilewright_blocks::Prospects::after(self, action, control);
        let (best, own) = (analysis.best_move()?, after(played)?);
        let other = if best == played { own } else { after(best)? };
        let outcome = Outcome {
            points: Some(own.points),
            best_points: Some(other.points),
            ..Outcome::of_chances(None, own.survival, other.survival)
        };
        Some(Verdict { best, outcome })
    }
}
