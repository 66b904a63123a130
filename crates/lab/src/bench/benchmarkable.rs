//! What `bench` and a review record and report of one kind of game, beyond what all have.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tilewright_core::{Analysis, Storable};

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
    /// Of a finished game, which began at `start`.
    fn ending(&self, start: &Self) -> Self::Ending;
    /// Of some endings, ascending.
    fn figures(endings: &[Self::Ending]) -> Option<Self::Figures>;
    /// The report's lines for those figures.
    fn table(figures: &Self::Figures) -> String;
    /// Of the board or field, as a report writes it.
    fn size(rules: &Self::Rules) -> String;
}
