//! Plays the games of a benchmark.

use tilewright_core::{Budget, Invalid, Observer, Playout, SearchControl, Seed};

use super::benchmarkable::Benchmarkable;
use super::game_record::GameRecord;
use super::recorder::Recorder;

/// What is kept of each game beside its result.
#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    /// No more.
    Nothing,
    /// Its replay.
    Replays,
    /// With each position and the value of each of its moves.
    Positions,
}

/// Games for one bot to play.
///
/// ```
/// use tilewright_2048::{Bot, Setup, Twenty48};
/// use tilewright_core::{Budget, SearchLimits};
/// use tilewright_lab::bench::{Bench, Recording, Seeds};
///
/// let bench = Bench::<Twenty48> {
///     setup: Setup::default(),
///     bot: Bot::Empties,
///     budget: Budget::Default,
///     seeds: Seeds::new(1, 1)?,
///     max_moves: Some(50),
///     recording: Recording::Nothing,
/// };
/// let (game, _) = bench.play(1, &SearchLimits::default()).unwrap();
/// assert!(game.score > 0);
/// # Ok::<(), tilewright_core::Invalid>(())
/// ```
pub struct Bench<G: Benchmarkable> {
    /// How each game starts.
    pub setup: G::Setup,
    /// The player.
    pub bot: G::Bot,
    /// For each move.
    pub budget: Budget,
    /// One for each game.
    pub seeds: Seeds,
    /// A game is stopped after this many.
    pub max_moves: Option<u64>,
    /// What is kept of each game.
    pub recording: Recording,
}

/// A run of seeds.
#[derive(Clone, Copy)]
pub struct Seeds {
    /// The others count up from it.
    pub first: u64,
    /// At least 1.
    pub count: u64,
}

impl Seeds {
    /// Refuses a run that is empty, or passes the largest seed.
    pub fn new(first: u64, count: u64) -> Result<Self, Invalid> {
        let others =
            count.checked_sub(1).ok_or_else(|| Invalid::request("games must be at least 1"))?;
        let last = first.checked_add(others);
        last.map(|_| Self { first, count })
            .ok_or_else(|| Invalid::request("seed plus games passes the largest seed, 2^64 - 1"))
    }
}

/// The start of the game of that seed.
pub fn start<G: Benchmarkable>(setup: &G::Setup, seed: u64) -> Result<G, Invalid> {
    G::start(setup.clone(), &mut Seed::from(seed).for_start())
}

impl<G: Benchmarkable> Bench<G> {
    /// With its replay, if they are recorded. A game that is stopped gives nothing.
    pub fn play(
        &self,
        seed: u64,
        control: &dyn SearchControl,
    ) -> Option<(GameRecord<G>, Option<String>)> {
        let start = start::<G>(&self.setup, seed).ok()?;
        let mut recorder = (self.recording != Recording::Nothing)
            .then(|| Recorder::new(start.clone(), self.recording == Recording::Positions));
        let mut note = recorder
            .as_mut()
            .map(|recorder| |before: &_, analysis: &_, step| recorder.note(before, analysis, step));
        let observe = note.as_mut().map(|note| note as Observer<_>);
        let (player, most) = ((&self.bot, self.budget), self.max_moves.unwrap_or(u64::MAX));
        let game = Playout::play(start.clone(), seed.into(), player, most, control, observe)?;
        Some((
            GameRecord::of(&start, &game),
            recorder.map(|recorder| recorder.into_json(&game.end)),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_has_at_least_one_seed_and_none_past_the_largest() {
        assert!(Seeds::new(1, 0).is_err_and(|why| why.detail.contains("at least 1")));
        assert!(Seeds::new(u64::MAX, 1).is_ok());
        assert!(Seeds::new(u64::MAX, 2).is_err_and(|why| why.detail.contains("largest seed")));
    }
}
