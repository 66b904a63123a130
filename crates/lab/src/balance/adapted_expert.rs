//! An expert that adapts: an evolution strategy fits the `features` bot's preferences to what some rules pay.

use serde::{Deserialize, Serialize};
use tilewright_blocks::{Preferences, Style};
use tilewright_core::{Executor, Game, Seed, Stopped};

use super::games::Games;
use super::objective::Objective;
use super::policy::Policy;

/// Twins differ from their parent in opposite ways.
const TWINS: usize = 5;
/// A child plays about this many pieces in a round, in one game at least.
const PIECES_EACH: u64 = 200;
/// The styles are compared on this many times as much.
const FIRST_TRIAL: usize = 4;
const SPREAD: f32 = 0.6;
const RATE: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdaptedExpert {
    pub objective: Objective,
    pub is_for_baseline: bool,
    pub preferences: Preferences,
}

impl AdaptedExpert {
    /// Starts from the built-in style that earns most.
    pub fn new(
        (objective, is_for_baseline): (Objective, bool),
        games: &Games,
        executor: &dyn Executor,
    ) -> Result<Self, Stopped> {
        let styles = match objective {
            Objective::Score => &[Style::Score, Style::ScoreWithoutSpins, Style::AnyClear][..],
            Objective::Attack => &[Style::Attack],
        };
        let all: Vec<_> = styles.iter().copied().map(Preferences::of).collect();
        let games = games.first(FIRST_TRIAL * games_each(games));
        let earned = earned_by(&all, objective, &games, executor)?;
        let best = all.into_iter().zip(earned).max_by_key(|&(_, earned)| earned);
        Ok(Self { objective, is_for_baseline, preferences: best.expect("there are styles").0 })
    }

    /// Moves the preferences towards those of the twins that earn more.
    pub fn adapt(&mut self, games: &Games, executor: &dyn Executor) -> Result<(), Stopped> {
        let (parent, rng) = (self.preferences, &mut Seed::from(games.seed).for_move(0));
        let changes = [(); TWINS].map(|()| parent.shifts.map(|_| SPREAD * rng.normal() as f32));
        let twins = changes.map(|change| [1.0, -1.0].map(|sign| shifted(parent, change, sign)));
        let games = games.first(games_each(games));
        let earned = earned_by(twins.as_flattened(), self.objective, &games, executor)?;
        // By rank, since scores have any scale and a long tail.
        let standing = |own: &u64| {
            earned.iter().map(|other| f32::from(own.cmp(other) as i8)).sum::<f32>()
                / earned.len() as f32
        };
        for (change, [one, other]) in changes.into_iter().zip(earned.as_chunks().0) {
            let step = RATE * (standing(one) - standing(other)) / TWINS as f32;
            self.preferences = shifted(self.preferences, change, step);
        }
        Ok(())
    }
}

fn games_each(games: &Games) -> usize {
    PIECES_EACH.div_ceil(games.max_pieces) as usize
}

fn shifted(mut own: Preferences, change: [f32; 10], factor: f32) -> Preferences {
    own.shifts.iter_mut().zip(change).for_each(|(shift, part)| *shift += factor * part);
    own
}

fn earned_by(
    all: &[Preferences],
    objective: Objective,
    games: &Games,
    executor: &dyn Executor,
) -> Result<Vec<u64>, Stopped> {
    executor.map(all.len(), |index, control| {
        let of_game = |game| {
            let [_, end] = Policy::Expert(all[index]).play(games, game, control, |_, _, _| ())?;
            Ok(if objective == Objective::Score { end.score() } else { end.attack() })
        };
        (0..games.count).map(of_game).sum()
    })
}
