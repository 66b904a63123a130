//! What the strategies' games say about the rules. The checks read play, and never the rules.

use serde::Serialize;

use super::entry::Entry;
use super::estimate::{Estimate, percent};
use super::record::highest_pay;
use super::strategy::Kind;

/// A simple strategy with this share of the best score is an exploit.
pub const NEAR_THE_BEST: f64 = 0.9;
/// With less of the best strategy's points than this, clearing is no longer what the game is about.
const MIN_FOR_CLEARING: f64 = 1.0 / 3.0;
/// A game of few pieces is survived by anything. Clearing this many rows takes keeping up.
const TELLING_LINES: f64 = 10.0;
/// With fewer rounds than this, a poor best says more of the search than of the rules.
pub const MIN_ROUNDS: u64 = 20;

/// What a balance test concludes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A thorough search found no exploit.
    Balanced,
    /// There is a finding.
    Exploitable,
    /// The search was too short, or a simple strategy came too near the line to call.
    Inconclusive,
}

/// A kind of exploit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// Few of the best strategy's points come from clearing.
    RowsDoNotPay,
    /// Repeating a few moves, without looking at the field, beats the game.
    FixedCycle,
    /// Small clears pay more than large ones.
    SmallClearsPayMore,
    /// A few patterns score nearly as well as anything.
    SimpleStrategy,
}

impl Code {
    /// As a report heads it.
    pub fn title(self) -> &'static str {
        match self {
            Self::RowsDoNotPay => "Clearing rows hardly pays",
            Self::FixedCycle => "A fixed cycle of moves beats the game",
            Self::SmallClearsPayMore => "Small clears pay more than large ones",
            Self::SimpleStrategy => "A few patterns score nearly as well as anything",
        }
    }
}

/// A finding, before it has its replay.
pub struct Diagnosis<'a> {
    pub code: Code,
    pub by: &'a Entry,
    pub evidence: String,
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
    pub nearness: Nearness,
    pub diagnoses: Vec<Diagnosis<'a>>,
}

fn best_of(entries: &[Entry], is_wanted: impl Fn(Kind) -> bool) -> Option<&Entry> {
    let wanted = entries.iter().filter(|entry| is_wanted(entry.kind));
    wanted.rev().max_by(|a, b| a.under_rules.score.mean.total_cmp(&b.under_rules.score.mean))
}

/// They played the same games, which narrows the interval.
fn share_of(entry: &Entry, best: &Entry) -> Estimate {
    let (own, best) = (&entry.under_rules.scores, &best.under_rules.scores);
    Estimate::ratio(own.iter().copied().zip(best.iter().copied()))
}

pub fn assess(entries: &[Entry], rounds: u64) -> Assessment<'_> {
    let best = best_of(entries, |_| true).expect("there are strategies");
    let simple = best_of(entries, Kind::is_simple).expect("some are simple");
    let (share, is_thorough) = (share_of(simple, best), rounds >= MIN_ROUNDS);
    let diagnoses: Vec<_> = [
        rows_do_not_pay(best),
        best_of(entries, |kind| kind == Kind::Cycle)
            .and_then(|own| fixed_cycle(own, best, is_thorough)),
        small_clears_pay_more(entries, best),
        best_of(entries, |kind| kind == Kind::FewPatterns)
            .and_then(|own| simple_strategy(own, best).filter(|_| is_thorough)),
    ]
    .into_iter()
    .flatten()
    .collect();

    let nearest =
        format!("The best simple strategy gets {} of the best score found", percent(share));
    let (verdict, reason) = if !diagnoses.is_empty() {
        let titles: Vec<_> = diagnoses.iter().map(|own| own.code.title()).collect();
        (Verdict::Exploitable, format!("{}.", titles.join(". ")))
    } else if !is_thorough {
        let more =
            format!("Nothing was found, but a verdict takes {MIN_ROUNDS} rounds, not {rounds}.");
        (Verdict::Inconclusive, more)
    } else if best.under_rules.score.mean == 0.0 {
        (Verdict::Inconclusive, "No strategy scored at all.".into())
    } else if share.high() >= NEAR_THE_BEST {
        (Verdict::Inconclusive, format!("{nearest}, too near the line to call."))
    } else {
        (Verdict::Balanced, format!("Nothing was found in {rounds} rounds. {nearest}."))
    };
    let nearness = Nearness { simple: simple.name.clone(), best: best.name.clone(), share };
    Assessment { verdict, reason, nearness, diagnoses }
}

fn rows_do_not_pay(best: &Entry) -> Option<Diagnosis<'_>> {
    let record = &best.under_rules;
    let has_played = record.score.mean > 0.0 || !record.rows_by_clear.is_empty();
    (has_played && record.share_for_clearing.high() < MIN_FOR_CLEARING).then(|| Diagnosis {
        code: Code::RowsDoNotPay,
        by: best,
        evidence: format!(
            "The best strategy gets {} of its points for clearing rows, and {} for merely placing pieces, over {} games.",
            percent(record.share_for_clearing),
            percent(record.points["per_piece"]),
            record.games
        ),
    })
}

fn fixed_cycle<'a>(cycle: &'a Entry, best: &Entry, is_thorough: bool) -> Option<Diagnosis<'a>> {
    let (record, share) = (&cycle.under_rules, share_of(cycle, best));
    let never_dies = record.survived == record.games && record.lines.mean >= TELLING_LINES;
    (never_dies || (is_thorough && share.low() >= NEAR_THE_BEST)).then(|| Diagnosis {
        code: Code::FixedCycle,
        by: cycle,
        evidence: format!(
            "With no look at the field it lasts to the piece limit in {} of {} games, and gets {} of the best score found.",
            record.survived,
            record.games,
            percent(share)
        ),
    })
}

fn small_clears_pay_more<'a>(entries: &[Entry], best: &'a Entry) -> Option<Diagnosis<'a>> {
    let sizes = best.under_rules.rows_by_clear.iter();
    let (&favourite, &share) = sizes.max_by(|a, b| a.1.mean.total_cmp(&b.1.mean))?;
    let pay = highest_pay(entries.iter().map(|entry| &entry.under_rules.plain_pay));
    let ((&largest, &large_pay), &own_pay) = (pay.last_key_value()?, pay.get(&favourite)?);
    (large_pay < own_pay).then(|| Diagnosis {
        code: Code::SmallClearsPayMore,
        by: best,
        evidence: format!(
            "The best strategy clears {} of its rows {favourite} at a time, which paid {own_pay:.0} a row at level 1. \
             Clearing {largest} at once paid at most {large_pay:.0} a row.",
            percent(share)
        ),
    })
}

fn simple_strategy<'a>(simple: &'a Entry, best: &Entry) -> Option<Diagnosis<'a>> {
    let share = share_of(simple, best);
    (share.low() >= NEAR_THE_BEST).then(|| Diagnosis {
        code: Code::SimpleStrategy,
        by: simple,
        evidence: format!(
            "It gets {} of the best score found, that of {}, over the same {} games.",
            percent(share),
            best.name,
            simple.under_rules.games
        ),
    })
}
