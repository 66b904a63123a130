//! What a benchmark records and reports of 2048.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use tilewright_2048::{Board, Direction, Twenty48};
use tilewright_core::Analysis;

use super::benchmarkable::Benchmarkable;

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
