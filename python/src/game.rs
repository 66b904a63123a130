//! A game in this process, with its history.

use pyo3::prelude::*;
use serde::Deserialize;
use tilewright_core::{Entry, SearchLimits, Seed, Timeline};
use tilewright_hosted::{GAME_OVER, HostedGame, PackedReplay};

use crate::convert::{MoveField, parse, refused, state_json, with_game};
use crate::interrupt::interruptible;
use crate::model::Model;
use crate::search::search;

/// A `Timeline` of either game, since a Python class cannot be generic.
trait AnyGame: Send + Sync {
    fn copy(&self) -> Box<dyn AnyGame>;
    fn key(&self) -> Seed;
    fn state(&self) -> String;
    fn replay(&self) -> Vec<u8>;
    fn play(&mut self, py: Python, fields: &str) -> PyResult<()>;
    fn undo(&mut self) -> PyResult<()>;
    /// The search has its own copy of the position, so other threads may use the game meanwhile.
    fn searcher(&self) -> Searcher;
}

type Searcher = Box<dyn FnOnce(Python, &str, Option<&Model>) -> PyResult<String>>;

impl<G: HostedGame> AnyGame for Timeline<G> {
    fn copy(&self) -> Box<dyn AnyGame> {
        Box::new(self.clone())
    }

    fn key(&self) -> Seed {
        self.seed()
    }

    fn state(&self) -> String {
        state_json(self.position(), self.move_count())
    }

    fn replay(&self) -> Vec<u8> {
        PackedReplay::of(self).into_json_chunks().flatten().collect()
    }

    fn play(&mut self, py: Python, fields: &str) -> PyResult<()> {
        let ((MoveField { action: request },), position) = (parse(fields)?, self.position());
        if position.is_over() {
            return Err(refused(GAME_OVER));
        }
        if G::needs_assist(request) && position.assist_model().is_some() {
            return Err(refused("assist: its `model` is one that only a server has"));
        }
        let models = G::Models::default();
        let action = if G::needs_assist(request) {
            interruptible(py, |signals| {
                position.move_for(request, &models, signals).map_err(refused)
            })
        } else {
            position.move_for(request, &models, &SearchLimits::default()).map_err(refused)
        };
        Timeline::play(self, action?).map_err(refused)
    }

    fn undo(&mut self) -> PyResult<()> {
        self.append(Entry::Undo).map_err(refused)
    }

    fn searcher(&self) -> Searcher {
        let position = self.position().clone();
        Box::new(move |py, fields, model| search(py, &position, parse(fields)?, model))
    }
}

#[derive(Deserialize)]
struct Seeding {
    seed: Option<Seed>,
}

#[pyclass(module = "tilewright._native")]
pub struct Game(Box<dyn AnyGame>);

#[pymethods]
impl Game {
    #[new]
    fn new(game: &str, fields: &str) -> PyResult<Self> {
        with_game!(game, |G| {
            let (setup, Seeding { seed }) = parse(fields)?;
            let seed = seed.unwrap_or_else(Seed::random);
            let start = <G as tilewright_core::Game>::start(setup, &mut seed.for_start());
            Ok(Self(Box::new(Timeline::new(start.map_err(refused)?, seed))))
        })
    }

    /// `key` decides chance if the game is played on.
    #[staticmethod]
    fn from_replay(py: Python, game: &str, file: &[u8], key: Option<[u8; 32]>) -> PyResult<Self> {
        let seed = key.map_or_else(Seed::random, Seed);
        with_game!(game, |G| interruptible(py, |signals| {
            let replay = PackedReplay::<G>::parse(file, u32::MAX.into()).map_err(refused)?;
            Ok(Self(Box::new(replay.check(seed, signals).map_err(refused)?)))
        }))
    }

    fn copy(&self) -> Self {
        Self(self.0.copy())
    }

    fn key(&self) -> [u8; 32] {
        self.0.key().0
    }

    fn state(&self) -> String {
        self.0.state()
    }

    fn replay(&self) -> Vec<u8> {
        self.0.replay()
    }

    fn play(&mut self, py: Python, fields: &str) -> PyResult<()> {
        self.0.play(py, fields)
    }

    fn undo(&mut self) -> PyResult<()> {
        self.0.undo()
    }

    fn best_move(this: &Bound<Self>, fields: &str, model: Option<&Model>) -> PyResult<String> {
        let search = this.try_borrow()?.0.searcher();
        search(this.py(), fields, model)
    }
}
