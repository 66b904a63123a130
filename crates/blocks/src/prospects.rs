//! How a move leaves a game, in terms that a player can read. A review compares moves by it.

use tilewright_core::{Bot as _, Budget, Depth, Game, Playout, SearchControl, SearchStats, Seed};

use crate::{Blocks, Bot, Move, Style};

/// In pieces, after the move's own.
const HORIZON: u64 = 20;
const PLAYOUTS_FOR_POINTS: u64 = 24;
/// Most fields are safe, and the few playouts show it. The many are for the rest.
const FEW_PLAYOUTS: u64 = 24;
const MANY_PLAYOUTS: u64 = 256;

/// What the next 20 pieces bring after a move, when a quick bot plays them. The pieces that the
/// player cannot see are dealt afresh in each playout, but alike for every move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prospects {
    /// The chance of not topping out, in play for survival.
    pub survival: f64,
    /// The mean of the points earned in ordinary play, the move's own included.
    pub points: f64,
}

impl Prospects {
    /// Nothing if the move is illegal, or the control says stop.
    pub fn after(game: &Blocks, action: Move, control: &dyn SearchControl) -> Option<Self> {
        let playout = |bot: &Bot, number: u64| {
            let (seed, mut end) = (Seed::from(u64::MAX - number), game.clone());
            end.play(action, &mut seed.for_move(0)).ok()?;
            let mut playout = Playout { end, moves: 0, stats: SearchStats::default() };
            bot.fast_forward(&mut playout, seed, Budget::Depth(Depth::of::<1>()), HORIZON);
            control.proceed().then_some(playout.end)
        };
        let mean = |bot: Bot, count: u64, of: &dyn Fn(Blocks) -> f64| {
            let sum: Option<f64> = (0..count).map(|number| playout(&bot, number).map(of)).sum();
            Some(sum? / count as f64)
        };
        let survival = |count| {
            mean(Bot::Styled(Style::Survival), count, &|end| f64::from(!end.has_topped_out()))
        };
        Some(Self {
            survival: survival(FEW_PLAYOUTS)
                .filter(|&few| few == 1.0)
                .or_else(|| survival(MANY_PLAYOUTS))?,
            points: mean(Bot::Features, PLAYOUTS_FOR_POINTS, &|end| {
                (end.score() - game.score()) as f64
            })?,
        })
    }
}

#[cfg(test)]
mod tests {
    use tilewright_core::SearchLimits;

    use super::*;
    use crate::Query;

    #[test]
    fn covering_the_well_of_a_tall_stack_risks_the_game_and_loses_points() {
        let game = Query::new(&["#########."; 18].join("/"), "I", "OOOOO").checked().unwrap();
        let choices = Bot::Dellacherie.analyze(&game, Budget::Depth(Depth::of::<1>())).choices;
        let mut moves = choices.iter().map(|choice| choice.action).filter(|own| !own.use_hold);
        let clear = moves.next().unwrap();
        let cover = moves.find(|own| own.cells.x == 6 && own.cells.height() == 1).unwrap();
        let [clear, cover] = [clear, cover]
            .map(|own| Prospects::after(&game, own, &SearchLimits::default()).unwrap());
        assert!(clear.survival > 0.9 && cover.survival < 0.7, "{clear:?} {cover:?}");
        assert!(clear.points > cover.points + 800.0, "{clear:?} {cover:?}");
    }
}
