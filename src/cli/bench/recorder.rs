use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::{Advice, Game, Replay};
use crate::twenty48::{Board, Direction, Twenty48};

type Step = <Twenty48 as Game>::Step;

#[derive(Serialize)]
struct NotedStep {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    position: Option<Box<Position>>,
}

/// Training data: the board before a move, and what each legal move was worth.
#[derive(Serialize)]
struct Position {
    board: Board,
    values: BTreeMap<Direction, f64>,
}

/// Turns a game into a replay as it is played.
pub struct Recorder {
    start: Twenty48,
    with_positions: bool,
    steps: Vec<NotedStep>,
}

impl Recorder {
    pub fn new(start: Twenty48, with_positions: bool) -> Self {
        Self { start, with_positions, steps: Vec::new() }
    }

    pub fn note(&mut self, before: &Twenty48, advice: &Advice<Twenty48>, step: Step) {
        let position = self.with_positions.then(|| {
            let values =
                advice.choices.iter().map(|choice| (choice.action, choice.value)).collect();
            Box::new(Position { board: *before.board(), values })
        });
        self.steps.push(NotedStep { step, position });
    }

    pub fn into_json(self, end: &Twenty48) -> String {
        serde_json::to_string(&Replay::new(&self.start, self.steps, end))
            .expect("a replay is plain data")
    }
}
