//! What `bench` and a review record and report of one kind of game, beyond what all have.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tilewright_2048::{Board, Direction, Twenty48};
use tilewright_blocks::{Blocks, Move, Snapshot};
use tilewright_core::{Analysis, Sample, Storable};

use crate::numbers::{grouped, with_interval};

/// A game that can be benchmarked and reviewed.
pub trait Benchmarkable: Storable {
    /// Training data: the position before a move, and what each legal move was worth.
    type Notes: Serialize;
    /// What is kept of a finished game.
    type Ending: Ord + Serialize + DeserializeOwned + Send;
    /// The game's own part of a report.
    type Figures: Serialize;

    /// In the fields that `best-move` takes, but for the rules.
    fn position(&self) -> Value;
    /// Where to stop a game like this one, if nobody says.
    fn default_move_limit(&self) -> Option<u64> {
        None
    }
    /// For the move that is about to be made.
    fn notes(&self, analysis: &Analysis<Self>) -> Self::Notes;
    /// Of a finished game.
    fn ending(&self) -> Self::Ending;
    /// Of some endings, ascending.
    fn figures(endings: &[Self::Ending]) -> Option<Self::Figures>;
    /// The report's lines for those figures.
    fn table(figures: &Self::Figures) -> String;
    /// Of the board or field, as a report writes it.
    fn size(rules: &Self::Rules) -> String;
}

/// Rates always run up to this tile, so that scripts find the usual keys even when they are 0.
const MIN_LISTED_TILE: u64 = 32768;

#[derive(Serialize)]
pub struct BoardNotes {
    board: Board,
    values: BTreeMap<Direction, f64>,
}

/// 2048's own part of a report.
#[derive(Serialize)]
pub struct TileFigures {
    /// The share of games that reached each tile.
    pub tile_rates: BTreeMap<u64, f64>,
}

impl Benchmarkable for Twenty48 {
    type Notes = BoardNotes;
    /// The largest tile.
    type Ending = u64;
    type Figures = TileFigures;

    fn position(&self) -> Value {
        json!({ "board": self.board() })
    }

    fn notes(&self, analysis: &Analysis<Self>) -> BoardNotes {
        let values = analysis.choices.iter().map(|choice| (choice.action, choice.value)).collect();
        BoardNotes { board: *self.board(), values }
    }

    fn ending(&self) -> u64 {
        self.board().largest_tile()
    }

    fn figures(tiles: &[u64]) -> Option<TileFigures> {
        let rate = |tile| {
            (tiles.len() - tiles.partition_point(|&own| own < tile)) as f64 / tiles.len() as f64
        };
        let listed =
            (2..=MIN_LISTED_TILE.max(*tiles.last()?).ilog2()).map(|exponent| 1 << exponent);
        Some(TileFigures { tile_rates: listed.map(|tile| (tile, rate(tile))).collect() })
    }

    fn table(TileFigures { tile_rates }: &TileFigures) -> String {
        let always = tile_rates.values().filter(|&&rate| rate == 1.0).count();
        let telling =
            tile_rates.iter().skip(always.saturating_sub(1)).filter(|&(_, &rate)| rate > 0.0);
        let rates: Vec<_> =
            telling.map(|(tile, rate)| format!("{tile} in {:.1}%", 100.0 * rate)).collect();
        format!("reached     {}", rates.join(", "))
    }

    fn size(rules: &Self::Rules) -> String {
        format!("{}×{}", rules.rows, rules.cols)
    }
}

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

    fn ending(&self) -> (u64, bool) {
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
