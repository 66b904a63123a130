//! Many games that step together. Python makes each array, and this module checks and fills it.

mod blocks;
mod games;
mod group;
mod twenty48;

use numpy::{Element, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use tilewright_2048::{Lockstep, Twenty48};
use tilewright_core::Game;
use tilewright_hosted::Fields;

use self::blocks::SeededGame;
use self::games::{AnyGames, Games, Labels, Moves};
use self::group::Observations;
use crate::convert::{refused, to_json};
use crate::model::Model;

type In<'py, T> = PyReadonlyArrayDyn<'py, T>;
type Out<'py, T> = PyReadwriteArrayDyn<'py, T>;

/// The cells, the features, the action mask and whether each game is over.
#[derive(FromPyObject)]
struct ObservationArrays<'py>(Out<'py, u8>, Out<'py, i64>, Out<'py, u8>, Out<'py, u8>);

#[pyclass(module = "tilewright._native")]
pub struct Batch {
    count: usize,
    games: Box<dyn AnyGames>,
}

fn sized<T>(items: &[T], length: usize) -> PyResult<&[T]> {
    let fault = || refused(format_args!("an array has {} items, not {length}", items.len()));
    Some(items).filter(|items| items.len() == length).ok_or_else(fault)
}

fn room<'a, T: Element>(array: &'a mut Out<T>, length: usize) -> PyResult<&'a mut [T]> {
    let items = array.as_slice_mut()?;
    sized(items, length)?;
    Ok(items)
}

impl Batch {
    /// An array that has an item for each game.
    fn each<'a, T: Element>(&self, array: &'a In<T>) -> PyResult<&'a [T]> {
        sized(array.as_slice()?, self.count)
    }

    fn observations<'a>(&self, arrays: &'a mut ObservationArrays) -> PyResult<Observations<'a>> {
        let (layout, ObservationArrays(cells, features, mask, over)) =
            (self.games.layout(), arrays);
        Ok(Observations {
            cells: room(cells, self.count * layout.cell_count())?,
            features: room(features, self.count * layout.features)?,
            mask: room(mask, self.count * layout.action_count())?,
            over: room(over, self.count)?,
        })
    }

    fn index(&self, index: usize) -> PyResult<usize> {
        Some(index).filter(|&index| index < self.count).ok_or_else(|| refused("no such game"))
    }
}

#[pymethods]
impl Batch {
    /// Its games must be reset or loaded before anything else.
    #[new]
    fn new(game: &str, count: usize, fields: &str) -> PyResult<Self> {
        let fields = Fields::from_json(fields.as_bytes()).map_err(refused)?;
        let games: Box<dyn AnyGames> = match game {
            Twenty48::NAME => Box::new(Games::<Lockstep>::new(count, fields).map_err(refused)?),
            _ => Box::new(Games::<SeededGame>::new(count, fields).map_err(refused)?),
        };
        Ok(Self { count, games })
    }

    fn copy(&self) -> Self {
        Self { count: self.count, games: self.games.copy() }
    }

    fn layout(&self) -> String {
        to_json(self.games.layout())
    }

    fn reset(&mut self, py: Python, chosen: In<u8>, seeds: Option<In<u64>>) -> PyResult<()> {
        let seeds = seeds.as_ref().map(|seeds| self.each(seeds)).transpose()?;
        self.games.reset(py, self.each(&chosen)?, seeds)
    }

    fn load(
        &mut self,
        py: Python,
        seeds: In<u64>,
        cells: In<i64>,
        features: In<i64>,
    ) -> PyResult<()> {
        self.games.load(py, self.each(&seeds)?, cells.as_slice()?, features.as_slice()?)
    }

    fn step(
        &mut self,
        py: Python,
        actions: In<i64>,
        restart: In<u8>,
        mut rewards: Out<f64>,
        mut moved: Out<u8>,
        mut out: ObservationArrays,
    ) -> PyResult<()> {
        let (actions, count) = (self.each(&actions)?, self.games.layout().action_count() as i64);
        // A sign bit is set if any is out of range. With no early exit, this is vectorised.
        let signs =
            actions.iter().fold(0, |signs, &own| signs | own | (count - 1).wrapping_sub(own));
        if signs < 0
            && let Some(index) = actions.iter().position(|action| !(0..count).contains(action))
        {
            let (action, last) = (actions[index], count - 1);
            return Err(refused(format_args!(
                "actions[{index}]: {action} is not from 0 to {last}"
            )));
        }
        let (rewards, moved) = (room(&mut rewards, self.count)?, room(&mut moved, self.count)?);
        let moves = Moves { actions, restart: self.each(&restart)?, rewards, moved };
        let out = self.observations(&mut out)?;
        self.games.step(py, moves, out)
    }

    fn observe(&mut self, py: Python, mut out: ObservationArrays) -> PyResult<()> {
        let out = self.observations(&mut out)?;
        self.games.observe(py, out)
    }

    /// Writes how many legal actions each game has.
    fn count_moves(&mut self, py: Python, mut counts: Out<i64>) -> PyResult<()> {
        self.games.count_moves(py, room(&mut counts, self.count)?)
    }

    fn afterstates(
        &mut self,
        py: Python,
        counts: In<i64>,
        mut cells: Out<u8>,
        mut rows: Out<i64>,
    ) -> PyResult<()> {
        let (counts, rows) = (self.each(&counts)?, rows.as_slice_mut()?.as_chunks_mut().0);
        let cells = room(&mut cells, rows.len() * self.games.layout().cell_count())?;
        self.games.afterstates(py, counts, cells, rows)
    }

    fn label(
        &mut self,
        py: Python,
        fields: &str,
        model: Option<&Model>,
        mut values: Out<f64>,
        mut chances: Option<Out<f64>>,
        mut best: Out<i64>,
    ) -> PyResult<()> {
        let size = self.count * self.games.layout().action_count();
        let chances = chances.as_mut().map(|array| room(array, size)).transpose()?;
        let (values, best) = (room(&mut values, size)?, room(&mut best, self.count)?);
        self.games.label(
            py,
            fields,
            model,
            Labels { values, chances: chances.unwrap_or_default(), best },
        )
    }

    /// Writes each game's seed, count of moves and score.
    fn records(&self, mut out: Out<u64>) -> PyResult<()> {
        let records = room(&mut out, 3 * self.count)?.as_chunks_mut().0;
        records.iter_mut().enumerate().for_each(|(index, own)| *own = self.games.record(index));
        Ok(())
    }

    fn state(&self, index: usize) -> PyResult<String> {
        Ok(self.games.state(self.index(index)?))
    }

    fn legal_moves(&self, index: usize) -> PyResult<(Vec<usize>, String)> {
        Ok(self.games.legal_moves(self.index(index)?))
    }
}
