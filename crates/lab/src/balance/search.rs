//! The search for strategies: runs of breeding, experts that adapt, and loops that ignore the field.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use tilewright_blocks::Style;
use tilewright_blocks::patterns::Recipe;
use tilewright_core::{Bounded, Executor, RunLength, Stopped};

use super::adapted_expert::AdaptedExpert;
use super::cycle::Cycles;
use super::games::Games;
use super::objective::Objective;
use super::piece_loop::PieceLoop;
use super::settings::Settings;
use super::strategy::{Kind, Strategy};
use super::verdict::MIN_ROUNDS;
use crate::evolution::{self, Evolution, MaxPatterns};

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

/// The search for strategies. Its JSON is a job's checkpoint.
///
/// ```no_run
/// use tilewright_blocks::WrittenRules;
/// use tilewright_core::ThreadExecutor;
/// use tilewright_lab::balance::{Balance, Settings};
///
/// let rules = WrittenRules::parse("[scoring]\nper_piece = 500")?;
/// let mut balance = Balance::new(Settings::new(&rules, None, None, 1)?);
/// let executor = ThreadExecutor::new(4);
/// balance.run(Balance::DEFAULT_RUN, &executor, |_| {});
/// for finding in balance.report(&executor)?.findings {
///     println!("{}: {}", finding.title, finding.evidence);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    #[serde(rename = "terms")]
    pub(super) settings: Settings,
    runs: Vec<Evolution>,
    cycles: Cycles,
    // The next round starts these two if they are empty.
    #[serde(default)]
    piece_loop: PieceLoop,
    #[serde(default)]
    experts: Vec<AdaptedExpert>,
    rounds: u64,
    seconds: f64,
}

impl Balance {
    /// The least that a verdict of `balanced` takes.
    pub const DEFAULT_RUN: RunLength = RunLength::Rounds(MIN_ROUNDS);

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
        let is_needed = |&kind: &Kind| kind != Kind::BredForBaseline || settings.has_changes();
        let runs = (0..).zip(RUNS.into_iter().take_while(is_needed)).map(run).collect();
        let (cycles, piece_loop, experts) = Default::default();
        Self { settings, runs, cycles, piece_loop, experts, rounds: 0, seconds: 0.0 }
    }

    /// Those that have been found so far, and the built-in experts.
    pub(super) fn strategies(&self) -> impl Iterator<Item = Strategy> {
        let has_attack = self.settings.rules.attack.exists();
        let styles = [Style::Score, Style::ScoreWithoutSpins, Style::Survival];
        (RUNS.into_iter().zip(&self.runs).map(|(kind, run)| Strategy::bred(kind, run)))
            .chain(self.cycles.best().map(Strategy::cycle))
            .chain(Some(&self.piece_loop).filter(|own| !own.is_empty()).map(Strategy::piece_loop))
            .chain(
                styles.into_iter().chain(has_attack.then_some(Style::Attack)).map(Strategy::expert),
            )
            .chain(self.experts.iter().map(Strategy::adapted))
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
        if self.experts.is_empty() {
            // Rounds that a checkpoint made without experts and loops do not count towards a verdict.
            (self.rounds, self.seconds) = (0, 0.0);
        }
        while !run_length.is_spent_by(self.spent())
            && let Ok(next) = self.after_round(executor)
        {
            *self = next;
            show(self);
        }
    }

    fn after_round(&self, executor: &dyn Executor) -> Result<Self, Stopped> {
        let (mut next, clock) = (self.clone(), Instant::now());
        let games = self.settings.games(RUNS.len() as u64 + self.rounds);
        next.runs.iter_mut().try_for_each(|run| run.advance(executor))?;
        next.cycles.improve(&games[0], executor)?;
        next.piece_loop.improve(&games[0], executor)?;
        if next.experts.is_empty() {
            next.experts = self.first_experts(&games, executor)?;
        }
        for expert in &mut next.experts {
            expert.adapt(&games[usize::from(expert.is_for_baseline)], executor)?;
        }
        (next.rounds, next.seconds) =
            (self.rounds + 1, self.seconds + clock.elapsed().as_secs_f64());
        Ok(next)
    }

    /// One for each objective of each rule set.
    fn first_experts(
        &self,
        games: &[Games; 2],
        executor: &dyn Executor,
    ) -> Result<Vec<AdaptedExpert>, Stopped> {
        let sides =
            [false, true].into_iter().zip(games).take(1 + usize::from(self.settings.has_changes()));
        let of_side = |(is_for_baseline, games): (bool, &Games)| {
            let start =
                |objective| AdaptedExpert::new((objective, is_for_baseline), games, executor);
            Objective::under(&games.rules.set).map(start).collect::<Vec<_>>()
        };
        sides.flat_map(of_side).collect()
    }
}
