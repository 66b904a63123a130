//! How each move leaves a game, on a scale from 0 to 1, for any board. A review compares moves by it.

use tilewright_core::{Analysis, SearchControl};

use super::chances::{Chances, built_in_values};
use super::lookahead::risks;
use crate::exact::CELLS_ON_DEMAND;
use crate::search::{Grid, MoveValues};
use crate::shape::Shape;
use crate::{Board, Bot, Direction, Target, Twenty48};

/// A chance for each legal move of a position.
pub struct Prospects {
    /// The tile that they are chances of making. With none, they are chances of surviving: for a
    /// few hundred moves on a small board that has a built-in model, and otherwise for a few.
    pub target: Option<Target>,
    chances: MoveValues,
}

impl Prospects {
    /// `analysis` is what `bot` made of the game.
    pub fn new(
        game: &Twenty48,
        (bot, analysis): (&Bot, &Analysis<Twenty48>),
        control: &dyn SearchControl,
    ) -> Self {
        let (bot, board, rules) = (bot.resolved(game), game.board(), game.rules());
        let mut values = [None; 4];
        analysis.choices.iter().for_each(|own| values[own.action as usize] = Some(own.value));
        let is_tiny = board.exponents().len() <= CELLS_ON_DEMAND;
        let is_small = !is_tiny
            && Shape::new(rules.rows, rules.cols).is_some_and(|shape| shape != Shape::STANDARD);
        if is_small {
            let chances = built_in_values(game, &bot, control).unwrap_or(values);
            return Self { target: None, chances };
        }
        let target = next_target(board, is_tiny);
        let chances = Chances::new(game, target, &bot, control).of_moves(&values);
        if chances.map(|own| own.is_some()) == values.map(|own| own.is_some()) {
            return Self { target: Some(target), chances };
        }
        Self { target: None, chances: risks(board, rules.odds()).map(|risk| Some(1.0 - risk?)) }
    }

    /// Nothing for an illegal move.
    pub fn chance(&self, direction: Direction) -> Option<f64> {
        self.chances[direction as usize]
    }
}

/// Looks past a tile that one move makes, or a move that made it and lost would seem perfect.
fn next_target(board: &Board, is_tiny: bool) -> Target {
    let target = if is_tiny { Target::twice_largest } else { Target::after };
    board.after_moves().iter().flatten().map(target).fold(target(board), Target::max)
}
