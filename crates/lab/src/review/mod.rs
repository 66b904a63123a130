//! A played game beside a bot's advice: what each move cost, the blunders, and an accuracy.
//!
//! Each bot has a unit of its own, so costs are measured against the game's own stakes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use tilewright_core::{Analysis, Choice, Sample, Timeline};

use super::bench::Benchmarkable;

/// The share of a game's choices whose stake is no higher than its scale.
const SCALE_QUANTILE: f64 = 0.75;
const BLUNDER: f64 = 0.5;

/// Each move of a game: its number from 1, the position before it, and its step.
pub fn turns<G: Benchmarkable>(game: &Timeline<G>) -> impl Iterator<Item = (u64, G, G::Step)> {
    let mut position = game.start().clone();
    (1..).zip(game.steps()).map(move |(number, step)| {
        let before = position.clone();
        position.apply(step).expect("a timeline's steps are legal");
        (number, before, step)
    })
}

/// One move, as the bot sees it. Its JSON is a job's checkpoint.
#[derive(Serialize, Deserialize)]
pub struct MoveReview {
    /// The move that was made, as JSON.
    #[serde(rename = "move")]
    pub played: Box<RawValue>,
    /// The bot's move, as JSON. It is the one that was made if none is better.
    pub best: Box<RawValue>,
    /// Of the move that was made.
    pub value: f64,
    /// Of the bot's move.
    pub best_value: f64,
    /// The difference between them.
    pub cost: f64,
    /// What the middle one of the other moves would have cost; null if there was no other.
    pub stake: Option<f64>,
}

impl MoveReview {
    /// Gives nothing if the analysis lacks the move that was played.
    pub fn new<G: Benchmarkable>(step: G::Step, analysis: &Analysis<G>) -> Option<Self> {
        let (best, others) = analysis.choices.split_first()?;
        let is_played = |choice: &&Choice<G>| G::step_for_same_move(step, choice.action).is_some();
        let played = analysis.choices.iter().find(is_played)?;
        let advised = if played.value == best.value { played } else { best };
        Some(Self {
            played: to_raw_value(&played.action).ok()?,
            best: to_raw_value(&advised.action).ok()?,
            value: played.value,
            best_value: best.value,
            cost: best.value - played.value,
            stake: others
                .get(others.len().saturating_sub(1) / 2)
                .map(|middle| best.value - middle.value),
        })
    }

    /// The cost as a share of the scale, at most 1.
    pub fn loss(&self, scale: f64) -> f64 {
        if self.cost > 0.0 { (self.cost / scale).min(1.0) } else { 0.0 }
    }
}

/// A game's moves as a bot grades them.
///
/// Its JSON has each move's position, which is worked out as it is written and never kept.
///
/// ```
/// use tilewright_2048::{Board, Bot, Budget, Direction, Seed, Twenty48};
/// use tilewright_core::Timeline;
/// use tilewright_lab::review::{MoveReview, Review, turns};
///
/// let board: Board = "2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8".parse()?;
/// let mut game = Timeline::new(Twenty48::from(board), Seed::from(1));
/// game.play(Direction::Left)?;
///
/// let judged = turns(&game).filter_map(|(number, before, step)| {
///     let analysis = Bot::Empties.analyze(before.board(), Budget::Default);
///     Some((number, MoveReview::new(step, &analysis)?))
/// });
/// let judged = judged.collect();
/// let review = Review::of(game, judged);
/// assert!(review.moves()[&1].cost >= 0.0 && review.summary.accuracy.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Review<G: Benchmarkable> {
    /// The figures of the whole game.
    #[serde(flatten)]
    pub summary: Summary,
    moves: Moves<G>,
}

impl<G: Benchmarkable> Review<G> {
    /// `judged` has any of the game's moves, by their numbers.
    pub fn of(game: Timeline<G>, judged: BTreeMap<u64, MoveReview>) -> Self {
        let summary = Summary::of(&judged);
        Self { moves: Moves { game, judged, scale: summary.scale }, summary }
    }

    /// The moves that were judged, by their numbers from 1.
    pub fn moves(&self) -> &BTreeMap<u64, MoveReview> {
        &self.moves.judged
    }
}

/// The figures of a whole game.
#[derive(Serialize)]
pub struct Summary {
    /// 100 less the mean loss in percent, over the moves that had an alternative; null if none had.
    pub accuracy: Option<f64>,
    /// The share of those moves that were a best one.
    pub agreement: Option<f64>,
    /// The cost that counts as a whole loss: the upper quartile of the game's stakes.
    pub scale: f64,
    /// The numbers of the moves that lost half the scale or more.
    pub blunders: Vec<u64>,
}

impl Summary {
    fn of(moves: &BTreeMap<u64, MoveReview>) -> Self {
        let mut stakes: Vec<_> =
            moves.values().filter_map(|own| own.stake).filter(|&stake| stake > 0.0).collect();
        stakes.sort_by(f64::total_cmp);
        let scale =
            stakes.get((SCALE_QUANTILE * stakes.len() as f64) as usize).map_or(0.0, |stake| *stake);
        let mean = |of: &dyn Fn(&MoveReview) -> f64| {
            let chosen: Vec<_> = moves.values().filter(|own| own.stake.is_some()).map(of).collect();
            Sample::of(&chosen).map(|sample| sample.mean)
        };
        let blunders = moves.iter().filter(|(_, own)| own.loss(scale) >= BLUNDER);
        Self {
            accuracy: mean(&|own| 100.0 * (1.0 - own.loss(scale))),
            agreement: mean(&|own| f64::from(own.cost == 0.0)),
            scale,
            blunders: blunders.map(|(&number, _)| number).collect(),
        }
    }
}

struct Moves<G: Benchmarkable> {
    game: Timeline<G>,
    judged: BTreeMap<u64, MoveReview>,
    scale: f64,
}

#[derive(Serialize)]
struct RatedMove<'a> {
    number: u64,
    /// Before the move, in the fields that `best-move` takes.
    position: Value,
    #[serde(flatten)]
    judged: &'a MoveReview,
    loss: f64,
    blunder: bool,
}

impl<G: Benchmarkable> Serialize for Moves<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(turns(&self.game).filter_map(|(number, before, _)| {
            let judged = self.judged.get(&number)?;
            let (position, loss) = (before.position(), judged.loss(self.scale));
            Some(RatedMove { number, position, judged, loss, blunder: loss >= BLUNDER })
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(moves: &[(f64, Option<f64>)]) -> Summary {
        let judged = |&(cost, stake): &(f64, _)| MoveReview {
            played: Box::default(),
            best: Box::default(),
            value: -cost,
            best_value: 0.0,
            cost,
            stake,
        };
        Summary::of(&(1..).zip(moves.iter().map(judged)).collect())
    }

    #[test]
    fn a_cost_is_measured_against_the_games_own_stakes_in_any_unit() {
        for unit in [1.0 / 1024.0, 1024.0] {
            let moves = [(0.0, 1.0), (1.0, 2.0), (2.0, 3.0), (1e6, 4.0), (0.0, 1e6)];
            let mut moves = moves.map(|(cost, stake)| (cost * unit, Some(stake * unit))).to_vec();
            moves.push((0.0, None));
            let Summary { accuracy, agreement, scale, blunders } = review(&moves);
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
