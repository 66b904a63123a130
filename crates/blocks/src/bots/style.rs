//! What the `features` bot plays for, and the weights that serve for that in a position.

use serde::{Deserialize, Serialize};

use super::weights::{ANY_CLEAR, ATTACK, FOURS, SPINS, SPINS_NEAR, SURVIVAL, Weights};
use crate::position::observation::Observation;
use crate::rules::{Movement, Rules, Spin};

/// With fewer previews than this, slots for a T are a greater risk.
const FAR_SIGHT: usize = 3;

/// What a bot plays for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Rows sent to an opponent.
    Attack,
    /// The clears and T-spins that pay best.
    Score,
    /// Clears of four rows.
    ScoreWithoutSpins,
    /// Whichever clears pay best, on a low stack.
    AnyClear,
    /// A low stack.
    Survival,
}

impl Style {
    /// The one that those rules pay for. Where stacking is unsafe, a longer game scores more.
    pub fn paid_by(rules: &Rules) -> Self {
        let scoring = &rules.set.scoring;
        if rules.set.attack.exists() {
            // The first to the goal wins, and a low stack has cleared the most.
            return if rules.set.goal_rows.is_some() { Self::Survival } else { Self::Attack };
        }
        let standard = rules.pieces.iter().filter(|piece| piece.is_standard).count();
        if standard < 7 || rules.height < 16 || scoring.is_flat() {
            return Self::Survival;
        }
        let small = (1..4).map(|rows| scoring.rate(rows, Spin::None)).fold(0.0, f32::max);
        let (fours, spins) = (scoring.rate(4, Spin::None), scoring.rate(2, Spin::Full));
        match rules.set.movement {
            _ if rules.width < 8 => Self::AnyClear,
            Movement::Srs | Movement::NoKicks if spins > small.max(fours) => Self::Score,
            _ if fours > small => Self::ScoreWithoutSpins,
            _ => Self::AnyClear,
        }
    }

    pub(crate) fn weights(self, previews: usize) -> &'static Weights {
        match self {
            Self::Attack => &ATTACK,
            Self::Score if previews >= FAR_SIGHT => &SPINS,
            Self::Score => &SPINS_NEAR,
            Self::ScoreWithoutSpins => &FOURS,
            Self::AnyClear => &ANY_CLEAR,
            Self::Survival => &SURVIVAL,
        }
    }
}

impl Weights {
    /// These weights, unless the stack is dangerously high or the game too near its end for them.
    pub(crate) fn or_safer(
        &self,
        Observation { rules, field, hand, incoming, pieces_left, .. }: &Observation,
    ) -> &Self {
        let top = || (field.top() + usize::from(*incoming)) as f32 / rules.height as f32;
        let has_time_to_stack =
            *pieces_left > 20 || field.cells() + 4 * *pieces_left as usize >= 5 * rules.width;
        match self.for_score {
            Some(own) if own.plays_for_attack || has_time_to_stack && top() <= own.safe_height => {
                self
            }
            _ if !has_time_to_stack || *pieces_left <= hand.queue.len() as u64 + 1 => &ANY_CLEAR,
            _ => &SURVIVAL,
        }
    }
}
