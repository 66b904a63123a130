//! Finds the best way to know a position's chances, if there is one.

use tilewright_core::{Budget, Nodes, SearchControl};

use super::estimate::Estimator;
use super::hazard::WEIGHTS;
use crate::bots::built_in;
use crate::exact::{self, MAX_CELLS};
use crate::search::{Grid, MoveValues, Request};
use crate::shape::Shape;
use crate::{Bot, Rules, Target, Twenty48, learning};

/// For the built-in model's opinion, when another bot was asked.
const SECOND_SEARCH: Budget = Budget::Nodes(Nodes::of::<5_000>());

/// A position's chances of making one target.
pub struct Chances {
    /// A move is missing if its chance rests on a search, or cannot be given.
    known: MoveValues,
    /// Present if the bot's own values give the rest.
    estimator: Option<Estimator>,
    /// Whether each legal move's chance is that of perfect play.
    pub are_exact: bool,
}

impl Chances {
    pub fn new(game: &Twenty48, target: Target, bot: &Bot, control: &dyn SearchControl) -> Self {
        let (board, rules) = (game.board(), game.rules());
        let afters = board.after_moves();
        let mut known = afters.map(|after| match after? {
            _ if target.is_too_large_for(board) => Some(0.0),
            after => target.is_on(&after).then_some(1.0),
        });
        let is_whole =
            |known: &MoveValues| (0..4).all(|way| known[way].is_some() == afters[way].is_some());
        let is_standard = Shape::new(rules.rows, rules.cols) == Some(Shape::STANDARD)
            && rules.four_probability == Rules::STANDARD.four_probability;
        let (mut estimator, mut are_exact) = (None, is_whole(&known));
        if !are_exact && board.exponents().len() <= MAX_CELLS {
            let solution = built_in::solution(rules);
            known = either(known, exact::chances(game, target, solution.as_deref(), control));
            are_exact = is_whole(&known);
        } else if !are_exact && is_standard {
            let own = Estimator::new(board, target);
            match built_in_values(game, bot, control) {
                Some(values) => known = either(known, own.chances(&values, &WEIGHTS)),
                None => estimator = Some(own),
            }
        }
        Self { known, estimator, are_exact }
    }

    /// Whether they come from the bot's own values.
    pub fn are_its_own(&self) -> bool {
        self.estimator.is_some()
    }

    /// Given the values that the bot has found.
    pub fn of_moves(&self, values: &MoveValues) -> MoveValues {
        let estimates = self.estimator.as_ref().map(|own| own.chances(values, &WEIGHTS));
        either(self.known, estimates.unwrap_or_default())
    }
}

fn either(first: MoveValues, second: MoveValues) -> MoveValues {
    std::array::from_fn(|way| first[way].or(second[way]))
}

/// What the built-in model makes of each move. Nothing if there is none, or if `bot` plays by it anyway.
pub fn built_in_values(
    game: &Twenty48,
    bot: &Bot,
    control: &dyn SearchControl,
) -> Option<MoveValues> {
    if matches!(bot, Bot::Learned(network) if built_in::has_network(network)) {
        return None;
    }
    let rules = game.rules();
    let network = built_in::network(Shape::new(rules.rows, rules.cols)?)?;
    let request = Request::new(rules.four_probability, SECOND_SEARCH, control);
    Some(learning::value_moves(&network, game.board(), request).result)
}
