//! What a test concludes from its checks, and how much longer it needs if it cannot tell.

use serde::Serialize;

use super::checks::{Checks, Proof};
use super::diagnosis::Diagnosis;
use super::entry::{Best, Entry};
use super::estimate::{Estimate, percent};
use super::objective::Objective;
use super::settings::Settings;
use super::untested::Untested;

/// With fewer rounds than this, finding nothing says more of the search than of the rules.
pub const MIN_ROUNDS: u64 = 20;
/// A longer test also measures on more games, up to that of this many rounds.
const MOST_MEASURED_ROUNDS: u64 = 320;
const GAMES_PER_ROUND: u64 = 3;
/// So many times the games halve an interval.
const LONGER: u64 = 4;

/// What a balance test concludes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A thorough search found no fault.
    Balanced,
    /// There is a finding.
    Exploitable,
    /// The search was too short, a figure came too near a threshold to call, or a raised reward went unearned.
    Inconclusive,
}

/// How near the best simple strategy comes to the best of all.
#[derive(Serialize)]
pub struct Nearness {
    pub simple: String,
    pub best: String,
    pub share: Estimate,
}

pub struct Assessment<'a> {
    pub verdict: Verdict,
    pub reason: String,
    pub more_seconds: Option<u64>,
    pub nearness: Nearness,
    pub diagnoses: Vec<Diagnosis<'a>>,
}

/// How many each strategy is measured on, after so many rounds.
pub fn games_after(rounds: u64) -> usize {
    (GAMES_PER_ROUND * rounds.clamp(MIN_ROUNDS, MOST_MEASURED_ROUNDS)) as usize
}

pub fn assess<'a>(
    entries: &'a [Entry],
    settings: &Settings,
    (rounds, seconds): (u64, f64),
) -> Assessment<'a> {
    let best = Best::under_rules(entries, Objective::Score).expect("there are strategies");
    let simple = entries.iter().filter(|own| own.strategy.kind.is_simple());
    let simple = Best::under_rules(simple, Objective::Score).expect("some are simple");
    let (share, is_thorough) = (simple.earnings.share_of(best.earnings), rounds >= MIN_ROUNDS);
    let [diagnoses, doubts] = [Proof::Whole, Proof::Any]
        .map(|proof| Checks { entries, baseline: entries, proof, is_thorough }.diagnoses());

    let (verdict, reason, wanted_rounds) = if !diagnoses.is_empty() {
        let mut titles: Vec<_> = diagnoses.iter().map(|own| own.code.title()).collect();
        titles.dedup();
        (Verdict::Exploitable, format!("{}.", titles.join(". ")), None)
    } else if !is_thorough {
        let reason =
            format!("Nothing was found, but a verdict takes {MIN_ROUNDS} rounds, not {rounds}.");
        (Verdict::Inconclusive, reason, Some(MIN_ROUNDS))
    } else if best.earnings.total.mean == 0.0 {
        (
            Verdict::Inconclusive,
            "No strategy scored at all, and more time is unlikely to change that.".into(),
            None,
        )
    } else if let Some(Diagnosis { code, evidence, .. }) = doubts.first() {
        let can_narrow = rounds < MOST_MEASURED_ROUNDS;
        let end = if can_narrow { "" } else { " More time will not settle it." };
        let reason =
            format!("“{}” is too near its threshold to call. {evidence}{end}", code.title());
        (
            Verdict::Inconclusive,
            reason,
            can_narrow.then(|| MOST_MEASURED_ROUNDS.min(LONGER * rounds)),
        )
    } else if let Some(Untested { way, key }) = Untested::find(entries, settings) {
        let reason = format!(
            "`{key}` now pays far more for {way}, but no strategy made any. More time is unlikely to change that, \
             so look at how often a skilled person could make them."
        );
        (Verdict::Inconclusive, reason, None)
    } else {
        let reason = format!(
            "Nothing was found in {rounds} rounds. The best simple strategy gets {} of the best score found.",
            percent(share)
        );
        (Verdict::Balanced, reason, None)
    };
    // Later rounds take longer than the first, whose players soon lose.
    let more_seconds = (wanted_rounds.filter(|_| rounds > 0))
        .map(|wanted| (1.25 * seconds * (wanted - rounds) as f64 / rounds as f64).ceil() as u64);
    let reason = match wanted_rounds.zip(more_seconds) {
        Some((wanted, more)) => {
            format!("{reason} Test for about {more} s longer, or for {wanted} rounds in all.")
        }
        None => reason,
    };
    let nearness =
        Nearness { simple: simple.entry.name.clone(), best: best.entry.name.clone(), share };
    Assessment { verdict, reason, more_seconds, nearness, diagnoses }
}
