//! A report as a terminal shows it.

use std::fmt;

use super::entry::Entry;
use super::estimate::percent;
use super::report::{Finding, Report};

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{:<16}{:>22}{:>10}{:>14}{:>22}",
            "strategy", "score", "survived", "for clearing", "under the baseline"
        )?;
        for Entry { name, under_rules: own, under_baseline, .. } in &self.strategies {
            let crossed =
                under_baseline.as_ref().map(|other| other.score.to_string()).unwrap_or_default();
            let (score, survived) =
                (own.score.to_string(), format!("{}/{}", own.survived, own.games));
            let line = format!(
                "{name:<16}{score:>22}{survived:>10}{:>14}{crossed:>22}",
                percent(own.share_for_clearing)
            );
            writeln!(out, "{}", line.trim_end())?;
        }
        for Finding { code, strategy, evidence, .. } in &self.findings {
            writeln!(out, "\n{}.\n  {evidence}\n  {strategy}.", code.title())?;
        }
        let (rounds, seconds, pieces) = (self.rounds, self.seconds, self.settings.max_pieces.get());
        writeln!(out, "\n{rounds} rounds in {seconds:.0} s, on games of {pieces} pieces")?;
        write!(out, "{:?}. {}", self.verdict, self.reason)
    }
}
