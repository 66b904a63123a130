//! One move of a game, judged.

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use tilewright_core::{Bot, Budget, Choice, SearchClock, SearchControl, Timeline};

use super::reviewable::{Outcome, Reviewable};

/// A move that loses this much is a blunder. A lost game's losses add up to about 1.
const BLUNDER: f64 = 0.1;

/// A move in its game.
pub struct Turn<G: Reviewable> {
    /// From 1.
    pub number: u64,
    /// The position in which it was made.
    pub before: G,
    /// The move, with the chance that followed it.
    pub step: G::Step,
}

/// Each move of a game.
pub fn turns<G: Reviewable>(game: &Timeline<G>) -> impl Iterator<Item = Turn<G>> {
    let mut position = game.start().clone();
    (1..).zip(game.steps()).map(move |(number, step)| {
        let before = position.clone();
        position.apply(step).expect("a timeline's steps are legal");
        Turn { number, before, step }
    })
}

/// One move, as a bot sees it. Its JSON is a job's checkpoint.
#[derive(Serialize, Deserialize)]
pub struct MoveReview {
    /// The move that was made, as JSON.
    #[serde(rename = "move")]
    pub played: Box<RawValue>,
    /// The bot's move, as JSON. It is the one that was made if none has a higher value.
    pub best: Box<RawValue>,
    /// The move that would have avoided the loss, as JSON, if there was one.
    pub better: Option<Box<RawValue>>,
    /// What the move led to.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Of the move that was made.
    pub value: f64,
    /// Of the bot's move.
    pub best_value: f64,
    /// The difference between them.
    pub cost: f64,
    /// What the middle one of the other moves would have cost; null if there was no other.
    pub stake: Option<f64>,
    /// That of those values, if another bot had to give them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
}

impl MoveReview {
    /// Gives nothing if the control says stop.
    pub fn new<G: Reviewable>(
        Turn { before, step, .. }: &Turn<G>,
        (bot, budget): (&G::Bot, Budget),
        control: &dyn SearchControl,
    ) -> Option<Self> {
        let substitute = before.substitute(bot);
        let bot = substitute.as_ref().unwrap_or(bot);
        let analysis = bot.analyze(before, budget, &SearchClock::new(budget, control));
        let (best, others) = analysis.choices.split_first()?;
        let is_played = |choice: &&Choice<G>| G::step_for_same_move(*step, choice.action).is_some();
        let played = analysis.choices.iter().find(is_played)?;
        let verdict = before.verdict(played.action, (bot, &analysis), control)?;
        let advised = if played.value == best.value { played } else { best };
        control.proceed().then_some(Self {
            played: to_raw_value(&played.action).ok()?,
            best: to_raw_value(&advised.action).ok()?,
            better: to_raw_value(&verdict.best).ok().filter(|_| verdict.outcome.loss > 0.0),
            outcome: verdict.outcome,
            value: played.value,
            best_value: best.value,
            cost: best.value - played.value,
            stake: others
                .get(others.len().saturating_sub(1) / 2)
                .map(|middle| best.value - middle.value),
            unit: substitute.as_ref().map(|bot| bot.info().unit.into()),
        })
    }

    /// Whether it lost enough to matter.
    pub fn is_blunder(&self) -> bool {
        self.outcome.loss >= BLUNDER
    }
}
