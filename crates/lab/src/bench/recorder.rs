use serde::Serialize;
use tilewright_core::{Analysis, Replay};

use super::benchmarkable::Benchmarkable;

#[derive(Serialize)]
#[serde(bound = "")]
struct NotedStep<G: Benchmarkable> {
    #[serde(flatten)]
    step: G::Step,
    #[serde(flatten)]
    notes: Option<Box<G::Notes>>,
}

/// Turns a game into a replay as it is played.
pub struct Recorder<G: Benchmarkable> {
    start: G,
    with_positions: bool,
    steps: Vec<NotedStep<G>>,
}

impl<G: Benchmarkable> Recorder<G> {
    pub fn new(start: G, with_positions: bool) -> Self {
        Self { start, with_positions, steps: Vec::new() }
    }

    pub fn note(&mut self, before: &G, analysis: &Analysis<G>, step: G::Step) {
        let notes = self.with_positions.then(|| before.notes(analysis).into());
        self.steps.push(NotedStep { step, notes });
    }

    pub fn into_json(self, end: &G) -> String {
        serde_json::to_string(&Replay::new(&self.start, self.steps, end))
            .expect("a replay is plain data")
    }
}
