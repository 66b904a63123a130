//! A played game beside a bot's advice: what each move cost, the blunders, and an accuracy.
//!
//! Each bot has a unit of its own, so costs are measured against the game's own stakes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tilewright_core::{Analysis, Choice, Sample};

use super::bench::Subject;

/// The share of a game's choices whose stake is no higher than its scale.
const SCALE_QUANTILE: f64 = 0.75;
const BLUNDER: f64 = 0.5;

/// One move, as the bot sees it. Its JSON is a job's checkpoint.
#[derive(Serialize, Deserialize)]
pub struct Judged {
    /// From 1.
    number: u64,
    /// Before the move, in the fields that `best-move` takes.
    position: Value,
    #[serde(rename = "move")]
    played: Value,
    best: Value,
    value: f64,
    best_value: f64,
    cost: f64,
    /// What the middle one of the other moves would have cost; null if there was no other.
    stake: Option<f64>,
}

impl Judged {
    pub fn new<G: Subject>(
        number: u64,
        before: &G,
        step: G::Step,
        analysis: &Analysis<G>,
    ) -> Option<Self> {
        let (best, others) = analysis.choices.split_first()?;
        let is_played = |choice: &&Choice<G>| G::again(step, choice.action).is_some();
        let played = analysis.choices.iter().find(is_played)?;
        Some(Self {
            number,
            position: before.position(),
            played: json!(played.action),
            best: json!(if played.value == best.value { played.action } else { best.action }),
            value: played.value,
            best_value: best.value,
            cost: best.value - played.value,
            stake: others
                .get(others.len().saturating_sub(1) / 2)
                .map(|middle| best.value - middle.value),
        })
    }
}

#[derive(Serialize)]
struct Rated {
    #[serde(flatten)]
    judged: Judged,
    /// The cost as a share of the scale, at most 1.
    loss: f64,
    blunder: bool,
}

#[derive(Serialize)]
pub struct Review {
    /// 100 less the mean loss in percent, over the moves that had an alternative; null if none had.
    accuracy: Option<f64>,
    /// The share of those moves that were a best one.
    agreement: Option<f64>,
    scale: f64,
    /// The moves' numbers.
    blunders: Vec<u64>,
    moves: Vec<Rated>,
}

impl Review {
    pub fn of(moves: Vec<Judged>) -> Self {
        let mut stakes: Vec<_> =
            moves.iter().filter_map(|own| own.stake).filter(|&stake| stake > 0.0).collect();
        stakes.sort_by(f64::total_cmp);
        let scale =
            stakes.get((SCALE_QUANTILE * stakes.len() as f64) as usize).map_or(0.0, |stake| *stake);
        let rate = |judged: Judged| {
            let loss = if judged.cost > 0.0 { (judged.cost / scale).min(1.0) } else { 0.0 };
            Rated { judged, loss, blunder: loss >= BLUNDER }
        };
        let moves: Vec<_> = moves.into_iter().map(rate).collect();
        let mean = |of: fn(&Rated) -> f64| {
            let chosen: Vec<_> =
                moves.iter().filter(|own| own.judged.stake.is_some()).map(of).collect();
            Sample::of(&chosen).map(|sample| sample.mean)
        };
        Self {
            accuracy: mean(|own| 100.0 * (1.0 - own.loss)),
            agreement: mean(|own| f64::from(own.judged.cost == 0.0)),
            scale,
            blunders: moves.iter().filter(|own| own.blunder).map(|own| own.judged.number).collect(),
            moves,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(moves: &[(f64, Option<f64>)]) -> Review {
        let judged = |(number, &(cost, stake)): (u64, &(f64, _))| Judged {
            number,
            position: Value::Null,
            played: Value::Null,
            best: Value::Null,
            value: -cost,
            best_value: 0.0,
            cost,
            stake,
        };
        Review::of((1..).zip(moves).map(judged).collect())
    }

    #[test]
    fn a_cost_is_measured_against_the_games_own_stakes_in_any_unit() {
        for unit in [1.0 / 1024.0, 1024.0] {
            let moves = [(0.0, 1.0), (1.0, 2.0), (2.0, 3.0), (1e6, 4.0), (0.0, 1e6)];
            let mut moves = moves.map(|(cost, stake)| (cost * unit, Some(stake * unit))).to_vec();
            moves.push((0.0, None));
            let Review { accuracy, agreement, scale, blunders, .. } = review(&moves);
            assert_eq!((accuracy, agreement, scale), (Some(65.0), Some(0.4), 4.0 * unit));
            assert_eq!(blunders, [3, 4]);
        }
    }

    #[test]
    fn a_game_with_no_choice_has_no_accuracy() {
        assert_eq!(review(&[]).accuracy, None);
        assert_eq!(review(&[(0.0, None)]).accuracy, None);
    }
}
