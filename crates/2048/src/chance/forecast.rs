//! A bot's ranking, with each move's chance of making a tile.

use tilewright_core::{Analysis, Budget, Choice, SearchControl, SearchResult};

use super::chances::Chances;
use super::lookahead::{SURE, quick_chances};
use crate::bots::ranked;
use crate::search::{MoveValues, Request};
use crate::{Bot, Direction, Target, Twenty48};

/// An analysis, and what each of its moves leaves of the chance to make a tile.
///
/// ```
/// use tilewright_2048::core::SearchLimits;
/// use tilewright_2048::{Board, Bot, Budget, Direction, Target, Twenty48};
///
/// let game = Twenty48::from("8,4/2,0".parse::<Board>()?);
/// let (target, limits) = (Target::try_from(16)?, SearchLimits::default());
/// let forecast = Bot::default().forecast(&game, Some(target), Budget::Default, &limits, None);
/// assert!(forecast.chance(Direction::Right) > forecast.chance(Direction::Down));
/// # Ok::<(), tilewright_2048::Invalid>(())
/// ```
pub struct Forecast {
    /// If a target was given, its moves are in the best order for making it, whatever their values.
    pub analysis: Analysis<Twenty48>,
    /// The tile that the chances are of.
    pub target: Target,
    chances: MoveValues,
}

impl Forecast {
    /// That the default bot goes on from this move to make the target. Nothing if the move is
    /// illegal, or if no honest figure can be given for such a board.
    pub fn chance(&self, direction: Direction) -> Option<f64> {
        self.chances[direction as usize]
    }

    fn sort_by(&mut self, merits: MoveValues) {
        let merit = |choice: &Choice<Twenty48>| merits[choice.action as usize].unwrap_or(0.0);
        self.analysis.choices.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    }

    /// Puts first each move whose next few are as likely to make the target as the bot's whole game.
    fn prefer_quick(&mut self, quick: MoveValues) {
        let own = self.analysis.best_move().and_then(|best| self.chance(best));
        let least = own.map_or(SURE, |own| own * SURE);
        self.sort_by(quick.map(|quick| quick.filter(|&quick| quick >= least)));
        for (chance, quick) in self.chances.iter_mut().zip(quick) {
            *chance = match quick {
                Some(SURE..) => Some(1.0),
                _ => chance.map(|chance| chance.max(quick.unwrap_or(0.0))),
            };
        }
    }
}

impl Bot {
    /// As [`Self::search`], with each move's chance of making `target`, for which the bot then plays.
    /// With none, it plays as usual, and the chances are of [`Target::after`].
    ///
    /// `on_depth` is shown each depth as it is finished.
    pub fn forecast(
        &self,
        game: &Twenty48,
        target: Option<Target>,
        budget: Budget,
        control: &dyn SearchControl,
        on_depth: Option<&dyn Fn(Forecast)>,
    ) -> Forecast {
        let (bot, board, rules) = (self.resolved(game), game.board(), game.rules());
        let wanted = target.filter(|target| !target.is_on(board));
        let target = target.unwrap_or_else(|| Target::after(board));
        let chances = Chances::new(game, target, &bot, control);
        let quick = wanted.and_then(|target| quick_chances(board, target, rules.odds(), control));
        // A weak bot that was asked for by name stays weak.
        let is_strong = matches!(bot, Self::Exact(_) | Self::Learned(_));
        let ranks_by_chance =
            wanted.is_some() && is_strong && (chances.are_exact || chances.are_its_own());
        let forecast = |found: SearchResult<MoveValues>| {
            let chances = chances.of_moves(&found.result);
            let mut forecast = Forecast { analysis: found.map(ranked).into(), target, chances };
            if ranks_by_chance {
                forecast.sort_by(chances);
            }
            quick.inspect(|&quick| forecast.prefer_quick(quick));
            forecast
        };
        let on_depth = on_depth.map(|show| move |found| show(forecast(found)));
        let on_depth = on_depth.as_ref().map(|show| show as _);
        let request =
            Request { four_probability: rules.four_probability, budget, control, on_depth };
        forecast(bot.value_moves(game, request))
    }
}
