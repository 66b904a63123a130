//! All that the learner knows of a game: it is shown fields, picks one, and is told a final score.

use tilewright_core::{Executor, SearchControl, Stopped};

use super::evaluator::{PatternEvaluator, Scratch};
use super::player::Player;
use super::windows::Field;

/// Is shown a field and those that its moves would leave, and gives the place of one, or resigns.
pub type Chooser<'a> = &'a mut dyn FnMut(&Field, &[Field]) -> Option<usize>;

/// Plays games for a learner that knows no rule.
pub trait Arena: Sync {
    /// Plays one game, and gives its final score. The same seed deals the same game.
    fn play(&self, seed: u64, choose: Chooser, control: &dyn SearchControl)
    -> Result<u64, Stopped>;
}

/// The totals of some games. Of equal scores, the one that took more moves is the fitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fitness {
    pub score: u128,
    pub moves: u64,
}

/// How the players of a round did, in so many games each.
pub struct Outcome {
    /// Of each player.
    pub fitness: Vec<Fitness>,
    /// For each player.
    pub games: u64,
}

impl Outcome {
    /// Of all the players together.
    pub fn moves(&self) -> u64 {
        self.fitness.iter().map(|own| own.moves).sum()
    }

    /// Of a game.
    pub fn mean_moves(&self) -> f64 {
        self.moves() as f64 / (self.games * self.fitness.len() as u64) as f64
    }
}

/// Some games for each of some players.
pub struct Tournament<'a> {
    /// Where they are played.
    pub arena: &'a dyn Arena,
    /// The threads that play them.
    pub executor: &'a dyn Executor,
    /// That of the first game; the others count up from it.
    pub seed: u64,
}

impl Tournament<'_> {
    /// Plays each player's `games`, all from the same seeds.
    pub fn hold(&self, players: &[Player], games: u64) -> Result<Vec<Fitness>, Stopped> {
        self.executor.map(players.len(), |index, control| {
            let (evaluator, mut scratch) =
                (PatternEvaluator::new(&players[index]), Scratch::default());
            let mut fitness = Fitness::default();
            for game in 0..games {
                let mut choose = |before: &Field, afters: &[Field]| {
                    fitness.moves += 1;
                    evaluator.choose(before, afters, &mut scratch)
                };
                let score = self.arena.play(self.seed.wrapping_add(game), &mut choose, control)?;
                fitness.score += u128::from(score);
            }
            Ok(fitness)
        })
    }
}
