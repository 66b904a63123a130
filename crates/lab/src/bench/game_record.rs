//! The record of one game of a benchmark.

use serde::{Deserialize, Serialize};
use tilewright_core::Playout;

use super::benchmarkable::Benchmarkable;

/// What is kept of a finished game. Its JSON is a job's checkpoint.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct GameRecord<G: Benchmarkable> {
    /// At its end.
    pub score: u64,
    pub(super) ending: G::Ending,
    pub(super) moves: u64,
    pub(super) nodes: u64,
    pub(super) expanded: u64,
}

impl<G: Benchmarkable> GameRecord<G> {
    pub(super) fn of(start: &G, Playout { end, moves, stats }: &Playout<G>) -> Self {
        let (nodes, expanded) = (stats.nodes, stats.expanded);
        Self { score: end.score(), ending: end.ending(start), moves: *moves, nodes, expanded }
    }
}
