//! The best play under the rules beside that under the baseline, as a table of words.

use std::collections::BTreeSet;

use super::earnings::Earnings;
use super::entry::{Best, Entry};
use super::estimate::{Estimate, percent};
use super::objective::Objective;
use super::way::Way;

/// A way with a smaller share on both sides is left out.
const LEAST_SHARE: f64 = 0.01;

/// A label, and a cell for each rule set.
pub type Row = (String, Vec<String>);

/// With a cell for the baseline only if that differs and pays in that objective too.
pub fn best_play(entries: &[Entry], objective: Objective) -> Vec<Row> {
    let sides = [Best::under_rules(entries, objective), Best::under_baseline(entries, objective)];
    let sides: Vec<_> = sides.into_iter().map_while(|side| side).collect();
    let row = |label: &str, cell: &dyn Fn(&Best) -> String| {
        (label.into(), sides.iter().map(cell).collect())
    };
    let shares = sides.iter().flat_map(|side| &side.earnings.ways);
    let ways: BTreeSet<_> =
        shares.filter(|(_, own)| own.mean >= LEAST_SHARE).map(|(way, _)| *way).collect();
    let of_way = |way: Way| {
        let label =
            if way.is_disjoint() { format!("from {way}") } else { format!("of which {way}") };
        row(&label, &|side| percent(side.earnings.share_from(way)))
    };
    let mut rows = vec![
        row("strategy", &|side| side.entry.name.clone()),
        row(objective.noun(), &|side| side.earnings.total.to_string()),
        row("survived", &|side| format!("{} of {}", side.record.survived, side.record.games)),
        row("variety", &|side| format!("{:.1}", side.earnings.variety)),
    ];
    rows.extend(ways.into_iter().map(of_way));
    rows
}

/// Such as "64% 2-row spins".
pub fn main_way(earnings: &Earnings) -> String {
    let words = |(way, share): (Way, Estimate)| format!("{:.0}% {way}", 100.0 * share.mean);
    earnings.main_way().map(words).unwrap_or_default()
}
