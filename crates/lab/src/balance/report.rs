//! The end of a balance test: every strategy measured under both rule sets, and what follows from that.

use serde::Serialize;
use tilewright_core::{Executor, Stopped};

use super::causes::causes;
use super::changes::Change;
use super::entry::Entry;
use super::finding::Finding;
use super::record::Record;
use super::search::Balance;
use super::settings::Settings;
use super::verdict::{Assessment, Nearness, Verdict, assess, games_after};

/// The outcome of a balance test.
#[derive(Serialize)]
pub struct Report {
    /// Whether the rules have a fault.
    pub verdict: Verdict,
    /// The verdict in words.
    pub reason: String,
    /// About how much longer an inconclusive test should search, if that would help.
    pub more_seconds: Option<u64>,
    /// How the rules differ from the baseline.
    pub changes: Vec<Change>,
    /// Each fault, with its evidence, its causes and a replay.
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
        self.report_over(games_after(self.spent().0), executor)
    }

    pub(super) fn report_over(
        &self,
        games: usize,
        executor: &dyn Executor,
    ) -> Result<Report, Stopped> {
        let (settings, (rounds, seconds)) = (self.settings.clone(), self.spent());
        let [games, baseline] = settings.games(u64::MAX).map(|own| own.first(games));
        let changes = Change::all(&settings.baseline, &settings.rules);
        let mut strategies: Vec<Entry> = Vec::new();
        for strategy in self.strategies() {
            let earlier =
                strategies.iter().filter(|own| own.strategy.kind == strategy.kind).count();
            let measure = |games| Record::of(&strategy.policy, games, executor);
            strategies.push(Entry {
                name: strategy.kind.name(earlier + 1),
                under_rules: measure(&games)?,
                under_baseline: settings.has_changes().then(|| measure(&baseline)).transpose()?,
                strategy,
            });
        }
        let score = |own: &Entry| own.under_rules.score.total.mean;
        strategies.sort_by(|a, b| score(b).total_cmp(&score(a)));

        let Assessment { verdict, reason, more_seconds, nearness, diagnoses } =
            assess(&strategies, &settings, self.spent());
        let mut findings = Vec::new();
        for diagnosis in diagnoses {
            let keys = causes(&diagnosis, (&strategies, &changes), [&games, &baseline], executor)?;
            findings.push(Finding::of(diagnosis, keys, &games, executor)?);
        }
        Ok(Report {
            verdict,
            reason,
            more_seconds,
            changes,
            findings,
            nearness,
            strategies,
            settings,
            rounds,
            seconds,
        })
    }
}
