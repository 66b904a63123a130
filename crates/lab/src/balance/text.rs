//! A report as a terminal shows it.

use std::fmt;

use super::changes::Change;
use super::comparison::best_play;
use super::entry::Entry;
use super::finding::Finding;
use super::objective::Objective;
use super::record::Record;
use super::report::Report;

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Change { key, baseline, rules, .. } in &self.changes {
            writeln!(out, "{key}: {baseline} → {rules}")?;
        }
        let sides =
            &["these rules", "the baseline"][..1 + usize::from(self.settings.has_changes())];
        line(out, "", sides.iter().map(|side| format!("{side:>39}")))?;
        line(out, "strategy", sides.iter().map(|_| figures("score", "survived", "variety")))?;
        for Entry { name, under_rules, under_baseline, .. } in &self.strategies {
            let cells = |Record { score, survived, games, .. }: &Record| {
                figures(
                    &score.total.to_string(),
                    &format!("{survived}/{games}"),
                    &format!("{:.1}", score.variety),
                )
            };
            line(out, name, [under_rules].into_iter().chain(under_baseline).map(cells))?;
        }
        for objective in Objective::under(&self.settings.rules) {
            writeln!(out)?;
            let heading = format!("{:<30}", format!("the best play for {}", objective.noun()));
            line(out, &heading, sides.iter().map(|side| format!("{side:>28}")))?;
            for (label, cells) in best_play(&self.strategies, objective) {
                line(out, &format!("{label:<30}"), cells.iter().map(|cell| format!("{cell:>28}")))?;
            }
        }
        for finding @ Finding { title, strategy, evidence, advice, .. } in &self.findings {
            writeln!(
                out,
                "\n{title}.\n  {evidence}\n  {} {advice}\n  {strategy}.",
                finding.cause()
            )?;
        }
        let (rounds, seconds, pieces) = (self.rounds, self.seconds, self.settings.max_pieces.get());
        writeln!(out, "\n{rounds} rounds in {seconds:.0} s, on games of {pieces} pieces")?;
        write!(out, "{:?}. {}", self.verdict, self.reason)
    }
}

fn figures(score: &str, survived: &str, variety: &str) -> String {
    format!("{score:>22}{survived:>9}{variety:>8}")
}

fn line(out: &mut fmt::Formatter, label: &str, cells: impl Iterator<Item = String>) -> fmt::Result {
    writeln!(out, "{label:<19}{}", cells.collect::<String>())
}
