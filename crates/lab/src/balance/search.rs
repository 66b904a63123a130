//! The search for strategies: runs of breeding, and hill climbing on fixed cycles.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tilewright_blocks::patterns::Recipe;
use tilewright_blocks::{RuleSet, Rules, WrittenRules};
use tilewright_core::{Bounded, Executor, Invalid, RunLength, Stopped, scramble};

use super::cycle::Cycles;
use super::strategy::Kind;
use crate::evolution::{self, Evolution, MaxPatterns};

/// The length of a test's games.
pub type MaxPieces = Bounded<10, 2_000>;

const DEFAULT_PIECES: MaxPieces = MaxPieces::of::<200>();
const FEW_PATTERNS: MaxPatterns = MaxPatterns::of::<4>();
/// The independent runs of breeding. The baseline's come last, and are left out if it is no different.
const RUNS: [Kind; 7] = [
    Kind::Bred,
    Kind::Bred,
    Kind::Bred,
    Kind::FewPatterns,
    Kind::FewPatterns,
    Kind::BredForBaseline,
    Kind::BredForBaseline,
];

/// What is tested, and against what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub(super) rules: RuleSet,
    pub(super) baseline: RuleSet,
    pub(super) max_pieces: MaxPieces,
    #[serde(with = "tilewright_core::as_text")]
    pub(super) seed: u64,
}

impl Settings {
    /// With no baseline, it is the preset that the rules change.
    pub fn new(
        rules: &WrittenRules,
        baseline: Option<&WrittenRules>,
        max_pieces: Option<MaxPieces>,
        seed: u64,
    ) -> Result<Self, Invalid> {
        let resolved = rules.resolve().map_err(|error| error.within("rules"))?;
        let baseline = baseline.map_or_else(|| rules.preset().resolve(), WrittenRules::resolve);
        let own_limit = resolved
            .set
            .max_pieces
            .and_then(|limit| MaxPieces::new(limit.get().min(MaxPieces::MAX)));
        Ok(Self {
            rules: resolved.set.clone(),
            baseline: baseline.map_err(|error| error.within("baseline"))?.set.clone(),
            max_pieces: max_pieces.or(own_limit).unwrap_or(DEFAULT_PIECES),
            seed,
        })
    }

    pub(super) fn ready(&self) -> [Arc<Rules>; 2] {
        [&self.rules, &self.baseline]
            .map(|set| Rules::new(set.clone()).expect("the rules were checked"))
    }

    pub(super) fn seed_for(&self, purpose: u64) -> u64 {
        scramble(scramble(!self.seed).wrapping_add(purpose))
    }
}

/// The search for strategies. Its JSON is a job's checkpoint.
///
/// ```no_run
/// use tilewright_blocks::WrittenRules;
/// use tilewright_core::{RunLength, ThreadExecutor};
/// use tilewright_lab::balance::{Balance, Settings};
///
/// let rules = WrittenRules::parse("[scoring]\nper_piece = 500")?;
/// let mut balance = Balance::new(Settings::new(&rules, None, None, 1)?);
/// let executor = ThreadExecutor::new(4);
/// balance.run(RunLength::Rounds(20), &executor, |_| {});
/// for finding in balance.report(&executor)?.findings {
///     println!("{}: {}", finding.code.title(), finding.evidence);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    #[serde(rename = "terms")]
    pub(super) settings: Settings,
    pub(super) runs: Vec<Evolution>,
    pub(super) cycles: Cycles,
    pub(super) rounds: u64,
    seconds: f64,
}

impl Balance {
    /// Before any round.
    pub fn new(settings: Settings) -> Self {
        let run = |(number, kind)| {
            let rules =
                if kind == Kind::BredForBaseline { &settings.baseline } else { &settings.rules };
            let breeding = (Recipe::Guided, (kind == Kind::FewPatterns).then_some(FEW_PATTERNS));
            let limit = Bounded::new(settings.max_pieces.get());
            Evolution::new(evolution::Settings::new(
                rules,
                limit,
                breeding,
                settings.seed_for(number),
            ))
        };
        let is_needed =
            |&kind: &Kind| kind != Kind::BredForBaseline || settings.rules != settings.baseline;
        let runs = (0..).zip(RUNS.into_iter().take_while(is_needed)).map(run).collect();
        Self { settings, runs, cycles: Cycles::default(), rounds: 0, seconds: 0.0 }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind> {
        RUNS.into_iter().take(self.runs.len())
    }

    /// The rounds and the seconds so far.
    pub fn spent(&self) -> (u64, f64) {
        (self.rounds, self.seconds)
    }

    /// Searches until it has spent `run_length` in all, or the executor is cancelled, and shows each round.
    pub fn run(
        &mut self,
        run_length: RunLength,
        executor: &dyn Executor,
        mut show: impl FnMut(&Self),
    ) {
        while !run_length.is_spent_by(self.spent())
            && let Ok(next) = self.after_round(executor)
        {
            *self = next;
            show(self);
        }
    }

    fn after_round(&self, executor: &dyn Executor) -> Result<Self, Stopped> {
        let (mut next, clock, [rules, _]) = (self.clone(), Instant::now(), self.settings.ready());
        next.runs.iter_mut().try_for_each(|run| run.advance(executor))?;
        let seed = self.settings.seed_for(RUNS.len() as u64 + self.rounds);
        next.cycles.improve((&rules, self.settings.max_pieces.get()), seed, executor)?;
        (next.rounds, next.seconds) =
            (self.rounds + 1, self.seconds + clock.elapsed().as_secs_f64());
        Ok(next)
    }
}
