//! What a benchmark records and reports of 2048.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tilewright_2048::{Board, Direction, Twenty48};
use tilewright_core::Analysis;

use super::benchmarkable::Benchmarkable;
use super::stages::{StageRisk, Stages};

/// Rates always run up to this tile, so that scripts find the usual keys even when they are 0.
const MIN_LISTED_TILE: u64 = 32768;

#[derive(Serialize)]
pub struct BoardNotes {
    board: Board,
    values: BTreeMap<Direction, f64>,
}

/// How far a game came.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Ending {
    /// The largest tile, on a size that has no stages.
    Tile(u64),
    Staged(u64, Stages),
}

/// 2048's own part of a report.
#[derive(Serialize)]
pub struct TileFigures {
    /// The share of games that reached each tile.
    pub tile_rates: BTreeMap<u64, f64>,
    /// Where the games were lost. It is empty on other sizes than 4×4.
    pub stages: Vec<StageRisk>,
}

impl Benchmarkable for Twenty48 {
    type Notes = BoardNotes;
    type Ending = Ending;
    type Figures = TileFigures;

    fn position(&self) -> Value {
        json!({ "board": self.board() })
    }

    fn notes(&self, analysis: &Analysis<Self>) -> BoardNotes {
        let values = analysis.choices.iter().map(|choice| (choice.action, choice.value)).collect();
        BoardNotes { board: *self.board(), values }
    }

    fn ending(&self, start: &Self) -> Ending {
        let tile = self.board().largest_tile();
        Stages::between(start, self)
            .map_or(Ending::Tile(tile), |stages| Ending::Staged(tile, stages))
    }

    fn figures(endings: &[Ending]) -> Option<TileFigures> {
        let (tiles, stages): (Vec<_>, Vec<_>) = endings
            .iter()
            .map(|ending| match *ending {
                Ending::Tile(tile) => (tile, None),
                Ending::Staged(tile, stages) => (tile, Some(stages)),
            })
            .unzip();
        let rate =
            |tile| tiles.iter().filter(|&&own| own >= tile).count() as f64 / tiles.len() as f64;
        let listed =
            (2..=MIN_LISTED_TILE.max(*tiles.iter().max()?).ilog2()).map(|exponent| 1 << exponent);
        Some(TileFigures {
            tile_rates: listed.map(|tile| (tile, rate(tile))).collect(),
            stages: StageRisk::over(stages.into_iter().flatten()),
        })
    }

    fn table(TileFigures { tile_rates, stages }: &TileFigures) -> String {
        let always = tile_rates.values().filter(|&&rate| rate == 1.0).count();
        let telling =
            tile_rates.iter().skip(always.saturating_sub(1)).filter(|&(_, &rate)| rate > 0.0);
        let rates: Vec<_> =
            telling.map(|(tile, rate)| format!("{tile} in {:.1}%", 100.0 * rate)).collect();
        let risky = stages.iter().skip_while(|stage| stage.lost == 0);
        let lines: String = risky.map(|stage| format!("\n{stage}")).collect();
        format!("reached     {}{lines}", rates.join(", "))
    }

    fn size(rules: &Self::Rules) -> String {
        format!("{}×{}", rules.rows, rules.cols)
    }
}
