//! What a benchmark records and reports of blocks.

use serde::Serialize;
use serde_json::{Value, json};
use tilewright_blocks::{Blocks, Move, Snapshot};
use tilewright_core::{Analysis, Sample};

use super::benchmarkable::Benchmarkable;
use crate::numbers::{grouped, with_interval};

/// Under most rules of blocks a good bot never loses.
const DEFAULT_PIECES: u64 = 2_000;

#[derive(Serialize)]
pub struct FieldNotes {
    position: Snapshot,
    values: Vec<ValuedMove>,
}

#[derive(Serialize)]
struct ValuedMove {
    #[serde(flatten)]
    action: Move,
    value: f64,
}

/// Blocks' own part of a report.
#[derive(Serialize)]
pub struct LineFigures {
    /// The rows cleared in a game.
    pub mean_lines: f64,
    /// Half the width of that mean's 95% interval. One game gives none.
    pub lines_ci95: Option<f64>,
    /// The games that reached their piece limit.
    pub survived: usize,
}

impl Benchmarkable for Blocks {
    type Notes = FieldNotes;
    /// The rows cleared, and whether it topped out.
    type Ending = (u64, bool);
    type Figures = LineFigures;

    fn position(&self) -> Value {
        json!(self.snapshot())
    }

    fn default_move_limit(&self) -> Option<u64> {
        (!self.rule_set().always_ends()).then_some(DEFAULT_PIECES)
    }

    fn notes(&self, analysis: &Analysis<Self>) -> FieldNotes {
        let values = analysis
            .choices
            .iter()
            .map(|choice| ValuedMove { action: choice.action, value: choice.value });
        FieldNotes { position: self.snapshot(), values: values.collect() }
    }

    fn ending(&self, _: &Self) -> (u64, bool) {
        (self.lines(), self.has_topped_out())
    }

    fn figures(endings: &[(u64, bool)]) -> Option<LineFigures> {
        let Sample { mean, ci95 } =
            Sample::of(&endings.iter().map(|&(lines, _)| lines as f64).collect::<Vec<_>>())?;
        let survived = endings.iter().filter(|(_, has_topped_out)| !has_topped_out).count();
        Some(LineFigures { mean_lines: mean, lines_ci95: ci95, survived })
    }

    fn table(&LineFigures { mean_lines, lines_ci95, survived }: &LineFigures) -> String {
        format!(
            "mean lines  {}\nsurvived    {} to the piece limit",
            with_interval(mean_lines, lines_ci95),
            grouped(survived as u64)
        )
    }

    fn size(rules: &Self::Rules) -> String {
        format!("{}×{}", rules.width.get(), rules.height.get())
    }
}
