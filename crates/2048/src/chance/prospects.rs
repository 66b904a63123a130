//! How each move leaves a game, on a scale from 0 to 1, for any board. A review compares moves by it.

use tilewright_core::{Analysis, Budget, Nodes, SearchControl};

use super::chances::{Chances, built_in_values};
use super::lookahead::risks;
use crate::bots::values_of;
use crate::exact::CELLS_ON_DEMAND;
use crate::search::{Grid, MoveValues, Spawned, best_value};
use crate::shape::Shape;
use crate::{Board, Bot, Direction, Rules, Target, Twenty48};

/// An estimated chance that is this far below the best gets a second look.
const DOUBTFUL_LOSS: f64 = 0.02;
const SECOND_LOOK: Budget = Budget::Nodes(Nodes::of::<40_000>());

/// A chance for each legal move of a position.
pub struct Prospects {
    /// The tile that they are chances of making. With none, they are chances of surviving: for a
    /// few hundred moves on a small board that has a built-in model, and otherwise for a few.
    pub target: Option<Target>,
    chances: MoveValues,
}

impl Prospects {
    /// For the moves that `played` is to be compared with. `analysis` is what `bot` made of the game.
    pub fn new(
        game: &Twenty48,
        played: Direction,
        (bot, analysis): (&Bot, &Analysis<Twenty48>),
        control: &dyn SearchControl,
    ) -> Self {
        let (bot, board, rules) = (bot.resolved(game), game.board(), game.rules());
        let values = values_of(analysis);
        let is_tiny = board.exponents().len() <= CELLS_ON_DEMAND;
        let is_small = !is_tiny
            && Shape::new(rules.rows, rules.cols).is_some_and(|shape| shape != Shape::STANDARD);
        if is_small {
            let chances = built_in_values(game, &bot, control).unwrap_or(values);
            return Self { target: None, chances };
        }
        let next_tile = if is_tiny { Target::twice_largest } else { Target::after };
        // A move that makes the tile is compared only with others that do, by the tile after it.
        let targets = board.after_moves().map(|after| after.as_ref().map(next_tile));
        let target = targets[played as usize].unwrap_or(next_tile(board));
        let source = Chances::new(game, target, &bot, control);
        let chances = source.of_moves(&values);
        if chances.map(|own| own.is_some()) == values.map(|own| own.is_some()) {
            let mut chances: MoveValues =
                std::array::from_fn(|way| chances[way].filter(|_| targets[way] >= Some(target)));
            let best = best_value(&chances);
            if !source.are_exact && chances[played as usize] < Some(best - DOUBTFUL_LOSS) {
                for way in board.legal_moves().filter(|&way| targets[way as usize] == Some(target))
                {
                    let is_rival =
                        chances[way as usize] == Some(best) && analysis.best_move() != Some(way);
                    if (way == played || is_rival)
                        && let Some((after, _)) = board.slide(way)
                    {
                        chances[way as usize] = Some(second_look(&after, control));
                    }
                }
            }
            return Self { target: Some(target), chances };
        }
        Self { target: None, chances: risks(board, rules.odds()).map(|risk| Some(1.0 - risk?)) }
    }

    /// Nothing for a move that is illegal, or is not compared.
    pub fn chance(&self, direction: Direction) -> Option<f64> {
        self.chances[direction as usize]
    }
}

/// A search gives little time to a move that looks bad, and so makes it look worse than it is. This
/// searches the position after each of its spawns.
fn second_look(after: &Board, control: &dyn SearchControl) -> f64 {
    let weighted = |spawned: Spawned<Board>| {
        let forecast = Bot::Auto.forecast(&spawned.grid.into(), None, SECOND_LOOK, control, None);
        let best = best_value(&Direction::ALL.map(|way| forecast.chance(way)));
        Rules::STANDARD.odds()[usize::from(spawned.exponent - 1)] * best
    };
    after.after_spawns().flatten().map(weighted).sum::<f64>() / f64::from(after.empty_count())
}
