//! Breeding pattern players under some rules: the rounds, the learning curve and checkpoints.

mod arena;
mod handicap;
#[cfg(test)]
mod tests;
mod trial;

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tilewright_blocks::patterns::{MAX_PATTERNS, Player, Population, Recipe, Tournament};
use tilewright_blocks::{RuleSet, Rules};
use tilewright_core::{Bounded, Executor, Invalid, ModelKind, RunLength, Seed, Stopped, scramble};

use self::arena::Arena;
use self::handicap::Handicap;
pub use self::trial::Trial;

/// In one player.
pub type MaxPatterns = Bounded<2, { MAX_PATTERNS as u64 }>;
/// In one game.
pub type MaxPieces = Bounded<1, 1_000_000_000_000>;

const CHECKPOINT: ModelKind = ModelKind { name: "blocks-evolution", version: 1 };
const LONGEST_CHECKPOINT: u64 = 4 << 20;
/// For rules under which a good player never loses.
const DEFAULT_PIECES: u64 = 500;
/// A trial is held when the moves of breeding have grown by this share, and takes this share of them.
const TRIAL_SHARE: u64 = 8;
const MIN_TRIAL: u64 = 8_000;

/// What is bred, and how. The same settings give the same rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Those that it is bred for.
    pub rules: RuleSet,
    /// A game is stopped after this many.
    pub max_pieces: Option<MaxPieces>,
    /// How it is bred.
    pub recipe: Recipe,
    /// In one player.
    pub max_patterns: MaxPatterns,
    /// Fixes all chance.
    #[serde(with = "tilewright_core::as_text")]
    pub seed: u64,
}

impl Settings {
    /// Fills in the default limits.
    pub fn new(
        rules: &RuleSet,
        max_pieces: Option<MaxPieces>,
        (recipe, max_patterns): (Recipe, Option<MaxPatterns>),
        seed: u64,
    ) -> Self {
        let by_default = MaxPieces::new(DEFAULT_PIECES).filter(|_| !rules.always_ends());
        let limits = [max_pieces.or(by_default), rules.max_pieces];
        Self {
            rules: rules.clone(),
            max_pieces: limits.into_iter().flatten().min_by_key(|limit| limit.get()),
            recipe,
            max_patterns: max_patterns.unwrap_or(match recipe {
                Recipe::Guided => MaxPatterns::of::<48>(),
                Recipe::Original => MaxPatterns::of::<40>(),
            }),
            seed,
        }
    }
}

/// A run of breeding.
///
/// ```
/// use tilewright_blocks::WrittenRules;
/// use tilewright_blocks::patterns::Recipe;
/// use tilewright_core::ThreadExecutor;
/// use tilewright_lab::evolution::{Evolution, Settings};
///
/// let rules = WrittenRules("sz".into()).resolve()?;
/// let mut evolution = Evolution::new(Settings::new(&rules.set, None, (Recipe::Original, None), 1));
/// evolution.advance(&ThreadExecutor::new(1)).unwrap();
/// assert_eq!(evolution.report().rounds, 1);
/// # Ok::<(), tilewright_core::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "State")]
pub struct Evolution(State);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    #[serde(rename = "terms")]
    settings: Settings,
    population: Population,
    handicap: Handicap,
    rounds: u64,
    seconds: f64,
    /// Played in breeding; trials do not count.
    moves: u64,
    next_trial: u64,
    curve: Vec<Trial>,
}

impl TryFrom<State> for Evolution {
    type Error = Invalid;

    fn try_from(state: State) -> Result<Self, Invalid> {
        Rules::new(state.settings.rules.clone()).map(|_| Self(state))
    }
}

/// What `evolve` reports.
#[derive(Serialize)]
pub struct Report {
    /// What was bred.
    #[serde(flatten)]
    pub settings: Settings,
    /// Across checkpoints.
    pub rounds: u64,
    /// Across checkpoints.
    pub seconds: f64,
    /// Played in breeding.
    pub moves: u64,
    /// The best player so far.
    #[serde(flatten)]
    pub champion: Player,
    /// The champion's trials, in order.
    pub curve: Vec<Trial>,
}

impl Evolution {
    /// For a run that is given no length.
    pub const DEFAULT_RUN: RunLength = RunLength::Seconds(60.0);

    /// Before any round.
    pub fn new(settings: Settings) -> Self {
        Self(State {
            population: Population::new(settings.recipe),
            settings,
            handicap: Handicap::default(),
            rounds: 0,
            seconds: 0.0,
            moves: 0,
            next_trial: 0,
            curve: Vec::new(),
        })
    }

    /// Those that it was started with.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The best player so far.
    pub fn champion(&self) -> Player {
        self.0.population.champion()
    }

    /// The champion's trials, in order.
    pub fn curve(&self) -> &[Trial] {
        &self.0.curve
    }

    /// The rounds and the seconds so far, across checkpoints.
    pub fn spent(&self) -> (u64, f64) {
        (self.0.rounds, self.0.seconds)
    }

    /// Where it stands.
    pub fn report(&self) -> Report {
        let State { settings, rounds, seconds, moves, curve, .. } = self.0.clone();
        Report { settings, rounds, seconds, moves, champion: self.champion(), curve }
    }

    /// Breeds until it has spent `run_length` in all, or the executor is cancelled, and shows each round.
    pub fn run<E>(
        &mut self,
        run_length: RunLength,
        executor: &dyn Executor,
        mut show: impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<(), E> {
        while !run_length.is_spent_by(self.spent()) {
            if self.advance(executor).is_err() {
                return Ok(());
            }
            show(self)?;
        }
        let is_tried = self.0.curve.last().is_some_and(|trial| trial.round == self.0.rounds);
        if is_tried || self.try_champion(executor).is_err() { Ok(()) } else { show(self) }
    }

    fn rules(&self) -> Arc<Rules> {
        Rules::new(self.0.settings.rules.clone()).expect("the rules were checked")
    }

    /// Far from any seed that a person would type, so a champion is never measured on its own games.
    fn seed_of_round(&self, purpose: u64) -> u64 {
        scramble(
            scramble(self.0.settings.seed ^ purpose << 63).wrapping_add(self.0.rounds) ^ 1 << 62,
        )
    }

    /// Plays one round, after a trial if one is due. A round that is stopped changes nothing.
    pub fn advance(&mut self, executor: &dyn Executor) -> Result<(), Stopped> {
        if self.0.moves >= self.0.next_trial {
            self.try_champion(executor)?;
        }
        self.breed(executor)
    }

    fn breed(&mut self, executor: &dyn Executor) -> Result<(), Stopped> {
        let (rules, seed, clock) = (self.rules(), self.seed_of_round(0), Instant::now());
        let State { settings, population, handicap, rounds, seconds, moves, .. } = &mut self.0;
        let limit =
            settings.max_pieces.map(Bounded::get).filter(|&n| n <= Handicap::NEEDLESS_UP_TO);
        let arena = match limit {
            Some(max_pieces) => Arena { rules: rules.clone(), max_pieces },
            None => handicap.arena(&rules, *moves),
        };
        let (tournament, most) =
            (Tournament { arena: &arena, executor, seed }, settings.max_patterns.get());
        let outcome =
            population.breed(&tournament, most as usize, &mut Seed::from(seed).for_move(0))?;
        if limit.is_none() {
            handicap.adjust(&rules, *moves, &outcome);
        }
        (*rounds, *moves) = (rounds.saturating_add(1), moves.saturating_add(outcome.moves()));
        *seconds += clock.elapsed().as_secs_f64();
        Ok(())
    }

    fn try_champion(&mut self, executor: &dyn Executor) -> Result<(), Stopped> {
        let (limit, clock) =
            (self.0.settings.max_pieces.map_or(u64::MAX, Bounded::get), Instant::now());
        let arena = Arena { rules: self.rules(), max_pieces: limit.min(trial::MAX_PIECES) };
        let interval = self.0.moves / TRIAL_SHARE;
        let pieces = (interval / TRIAL_SHARE).max(MIN_TRIAL);
        let trial =
            Trial::hold(&self.champion(), (&arena, self.seed_of_round(1)), pieces, executor)?;
        let cost = (trial.mean_pieces * trial.games as f64) as u64;
        let State { rounds, seconds, moves, next_trial, curve, .. } = &mut self.0;
        *next_trial = moves.saturating_add(interval.max(TRIAL_SHARE * cost.max(MIN_TRIAL)));
        curve.push(Trial { round: *rounds, seconds: *seconds, ..trial });
        *seconds += clock.elapsed().as_secs_f64();
        Ok(())
    }

    /// Saves all that breeding needs to go on.
    pub fn write_checkpoint(&self, file: impl Write) -> io::Result<()> {
        CHECKPOINT.write(file, 3, |out| Ok(serde_json::to_writer(out, self)?))
    }

    /// Loads what [`Self::write_checkpoint`] saved.
    pub fn read_checkpoint(file: impl Read) -> Result<Self, Invalid> {
        CHECKPOINT.read(file, |file| {
            let mut json = Vec::new();
            file.take(LONGEST_CHECKPOINT).read_to_end(&mut json)?;
            serde_json::from_slice(&json).map_err(io::Error::other)
        })
    }
}
