//! The end of a balance test: every strategy measured, and what follows from that.

use std::sync::Arc;

use serde::Serialize;
use tilewright_blocks::{Blocks, Bot, Rules, Style};
use tilewright_core::{Executor, Game, Replay, Stopped};

use super::entry::Entry;
use super::findings::{Assessment, Code, Diagnosis, Nearness, Verdict, assess};
use super::record::Record;
use super::search::{Balance, Settings};
use super::strategy::{Kind, Policy, in_words};
use crate::evolution::Trial;

/// The fields that a report draws of a replay: some moves in a row, and then some far apart.
const FIRST_FRAMES: usize = 5;
const LATER_FRAMES: usize = 5;

/// An exploit, with its evidence.
#[derive(Serialize)]
pub struct Finding {
    /// The kind of exploit.
    pub code: Code,
    /// The name of the strategy that shows it.
    pub strategy: String,
    /// The figures behind it, in words.
    pub evidence: String,
    /// Its game with the median score.
    pub replay: Replay<Blocks>,
    #[serde(skip)]
    pub(super) frames: Vec<Frame>,
}

pub struct Frame {
    pub pieces: usize,
    pub score: u64,
    pub field: Vec<String>,
}

/// The outcome of a balance test.
#[derive(Serialize)]
pub struct Report {
    /// Whether the rules can be exploited.
    pub verdict: Verdict,
    /// The verdict in words.
    pub reason: String,
    /// Each exploit, with its evidence and a replay.
    pub findings: Vec<Finding>,
    pub(super) nearness: Nearness,
    /// Best first.
    pub(super) strategies: Vec<Entry>,
    /// What was tested.
    #[serde(flatten)]
    pub settings: Settings,
    /// Of the search.
    pub rounds: u64,
    /// Of the search.
    pub seconds: f64,
}

impl Balance {
    /// Measures what has been found so far, on games that none of it was bred on.
    pub fn report(&self, executor: &dyn Executor) -> Result<Report, Stopped> {
        let ([rules, baseline], seed) = (self.settings.ready(), self.settings.seed_for(u64::MAX));
        let pieces = self.settings.max_pieces.get();
        let mut strategies = Vec::new();
        for (kind, description, policy, curve) in self.strategies() {
            let number = 1 + strategies.iter().filter(|own: &&Entry| own.kind == kind).count();
            let crosses =
                matches!(kind, Kind::Bred | Kind::BredForBaseline) && rules.set != baseline.set;
            strategies.push(Entry {
                name: name_of(kind, number),
                kind,
                description,
                under_rules: Record::of(&policy, (&rules, pieces), seed, executor)?,
                under_baseline: crosses
                    .then(|| Record::of(&policy, (&baseline, pieces), seed, executor))
                    .transpose()?,
                curve,
                policy,
            });
        }
        strategies.sort_by(|a, b| b.under_rules.score.mean.total_cmp(&a.under_rules.score.mean));
        let Assessment { verdict, reason, nearness, diagnoses } = assess(&strategies, self.rounds);
        let findings =
            diagnoses.iter().map(|own| Finding::of(own, (&rules, pieces), seed, executor));
        let findings = findings.collect::<Result<_, _>>()?;
        let (settings, (rounds, seconds)) = (self.settings.clone(), self.spent());
        Ok(Report { verdict, reason, findings, nearness, strategies, settings, rounds, seconds })
    }

    fn strategies(&self) -> impl Iterator<Item = (Kind, String, Policy, Vec<Trial>)> {
        let bred = self.kinds().zip(&self.runs).map(|(kind, run)| {
            let champion = run.champion();
            let whose = if kind == Kind::Bred { "these rules" } else { "the baseline" };
            let description = match kind {
                Kind::FewPatterns => in_words(&champion),
                _ => format!("play by {} patterns, bred for {whose}", champion.patterns().len()),
            };
            (kind, description, Policy::Bot(Bot::from(&champion)), run.curve().to_vec())
        });
        let cycle = self.cycles.best().map(|cycle| {
            (Kind::Cycle, cycle.to_string(), Policy::Cycle(cycle.clone()), Vec::new())
        });
        let experts = [
            ("play for the clears and T-spins that pay best", Style::Score),
            ("play for the clears that pay best", Style::ScoreWithoutSpins),
            ("keep the stack low", Style::Survival),
        ];
        bred.chain(cycle).chain(experts.map(|(aim, style)| {
            (
                Kind::Expert,
                format!("search ahead, and {aim}"),
                Policy::Bot(Bot::Styled(style)),
                Vec::new(),
            )
        }))
    }
}

fn name_of(kind: Kind, number: usize) -> String {
    match kind {
        Kind::Bred => format!("bred {number}"),
        Kind::BredForBaseline => format!("baseline {number}"),
        Kind::FewPatterns => format!("few patterns {number}"),
        Kind::Cycle => "fixed cycle".into(),
        Kind::Expert => format!("expert {number}"),
    }
}

impl Finding {
    fn of(
        Diagnosis { code, by, evidence }: &Diagnosis,
        arena: (&Arc<Rules>, u64),
        first_seed: u64,
        executor: &dyn Executor,
    ) -> Result<Self, Stopped> {
        let seed = first_seed.wrapping_add(by.under_rules.typical_game() as u64);
        let mut played = executor.map(1, |_, control| {
            let (mut steps, mut frames) = (Vec::new(), Vec::new());
            let [start, end] = by.policy.play(arena, seed, control, |step, _, game| {
                steps.push(step);
                frames.push(Frame {
                    pieces: steps.len(),
                    score: game.score(),
                    field: game.snapshot().field,
                });
            })?;
            let (count, gap) = (frames.len(), frames.len().div_ceil(LATER_FRAMES));
            frames.retain(|frame| {
                frame.pieces <= FIRST_FRAMES || (count - frame.pieces).is_multiple_of(gap)
            });
            Ok((Replay::new(&start, steps, &end), frames))
        })?;
        let (replay, frames) = played.pop().ok_or(Stopped)?;
        let strategy = format!("{}: {}", by.name, by.description);
        Ok(Self { code: *code, strategy, evidence: evidence.clone(), replay, frames })
    }
}
