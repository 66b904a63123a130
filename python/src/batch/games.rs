//! The games of a batch, and how work on them is cut into tasks.

use pyo3::prelude::*;
use tilewright_core::{Bot, Budget, BudgetFields, Game, Invalid, SearchClock, scramble};
use tilewright_hosted::{BotChoice, Fields};

use super::group::{AfterstateRow, Group, Label, Layout, Observations, split_off};
use crate::convert::{parse, refused, state_json, to_json};
use crate::listed::ListedGame;
use crate::model::{Model, model_set};
use crate::threads::Threads;

/// Searches differ widely in length, so each thread takes many small tasks.
const LABEL_TASKS_PER_THREAD: usize = 32;

pub struct Moves<'a> {
    pub actions: &'a [i64],
    /// The games that start afresh, in place of a move.
    pub restart: &'a [u8],
    pub rewards: &'a mut [f64],
    pub moved: &'a mut [u8],
}

pub struct Labels<'a> {
    pub values: &'a mut [f64],
    pub chances: &'a mut [f64],
    pub best: &'a mut [i64],
}

/// The `Games` of either kind, since a Python class cannot be generic. Every array must have the
/// size that the layout gives it.
pub trait AnyGames: Send + Sync {
    fn copy(&self) -> Box<dyn AnyGames>;
    fn layout(&self) -> &Layout;
    /// With no seeds, each game that is chosen takes its next.
    fn reset(&mut self, py: Python, chosen: &[u8], seeds: Option<&[u64]>) -> PyResult<()>;
    fn load(&mut self, py: Python, seeds: &[u64], cells: &[i64], features: &[i64]) -> PyResult<()>;
    fn step(&mut self, py: Python, moves: Moves, out: Observations) -> PyResult<()>;
    fn observe(&mut self, py: Python, out: Observations) -> PyResult<()>;
    fn count_moves(&mut self, py: Python, counts: &mut [i64]) -> PyResult<()>;
    /// `counts` has how many legal actions each game has.
    fn afterstates(
        &mut self,
        py: Python,
        counts: &[i64],
        cells: &mut [u8],
        rows: &mut [AfterstateRow],
    ) -> PyResult<()>;
    fn label(
        &mut self,
        py: Python,
        fields: &str,
        model: Option<&Model>,
        out: Labels,
    ) -> PyResult<()>;
    fn record(&self, index: usize) -> [u64; 3];
    fn state(&self, index: usize) -> String;
    fn legal_moves(&self, index: usize) -> (Vec<usize>, String);
}

#[derive(Clone)]
pub struct Games<T: Group> {
    count: usize,
    groups: Vec<T>,
    start: T::Start,
    layout: Layout,
    threads: Threads,
}

/// The seed of the game that follows another. It depends on nothing else, so a run of games is the
/// same in a batch of any size, and neighbouring seeds lead to unrelated games.
fn next_seed(seed: u64) -> u64 {
    scramble(seed.wrapping_add(0x9e37_79b9_7f4a_7c15))
}

impl<T: Group> Games<T> {
    /// They must be reset or loaded before anything else.
    pub fn new(count: usize, fields: Fields) -> Result<Self, Invalid> {
        if !(1..=T::MOST_GAMES).contains(&count) {
            let most = T::MOST_GAMES;
            return Err(Invalid::request(format!("a batch has from 1 to {most} games")));
        }
        let (start, layout, threads) = T::read(fields)?;
        let groups = vec![T::new(&start); count.div_ceil(T::LANES)];
        Ok(Self { count, groups, start, layout, threads: Threads::new(threads) })
    }

    /// Runs `work` on each group, with the index of its first game. `part` cuts a task's share from
    /// the arrays, and `work` cuts its group's from that.
    fn for_each_group<Part: Send>(
        &mut self,
        py: Python,
        mut part: impl FnMut(usize, &Layout) -> Part,
        work: impl Fn(&mut T, usize, &mut Part, (&T::Start, &Layout)) -> Result<(), Invalid> + Sync,
    ) -> PyResult<()> {
        let Self { groups, start, layout, threads, .. } = self;
        let groups = groups.chunks_mut(T::GAMES_PER_TASK / T::LANES);
        let tasks = (0..).step_by(T::GAMES_PER_TASK).zip(groups);
        let tasks = tasks.map(|(first, groups)| (first, groups, part(first, layout))).collect();
        threads.run(py, tasks, |(first, groups, mut part), _| {
            let mut groups = (first..).step_by(T::LANES).zip(groups);
            groups.try_for_each(|(first, group)| work(group, first, &mut part, (start, layout)))
        })
    }

    fn lane_of(&self, index: usize) -> (&T, usize) {
        (&self.groups[index / T::LANES], index % T::LANES)
    }
}

/// A group's share of an array that has an item for each game.
fn lanes<T: Group, Item>(items: &[Item], first: usize) -> &[Item] {
    &items[first..items.len().min(first + T::LANES)]
}

fn restart<T: Group>(group: &mut T, chosen: &[u8], seeds: Option<&[u64]>, start: &T::Start) {
    // Few groups have a game to restart, and this test has no branch for each lane.
    if chosen.iter().fold(0, |any, own| any | own) == 0 {
        return;
    }
    for lane in (0..chosen.len()).filter(|&lane| chosen[lane] != 0) {
        let seed = seeds.map_or_else(|| next_seed(group.seed(lane)), |seeds| seeds[lane]);
        group.restart(lane, seed, start);
    }
}

impl<T: Group> AnyGames for Games<T> {
    fn copy(&self) -> Box<dyn AnyGames> {
        Box::new(self.clone())
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn reset(&mut self, py: Python, chosen: &[u8], seeds: Option<&[u64]>) -> PyResult<()> {
        self.for_each_group(
            py,
            |_, _| (),
            |group, first, (), (start, _)| {
                let seeds = seeds.map(|seeds| lanes::<T, _>(seeds, first));
                restart(group, lanes::<T, _>(chosen, first), seeds, start);
                Ok(())
            },
        )
    }

    fn load(&mut self, py: Python, seeds: &[u64], cells: &[i64], features: &[i64]) -> PyResult<()> {
        let (cell_count, feature_count) = (cells.len() / self.count, features.len() / self.count);
        self.for_each_group(
            py,
            |_, _| (),
            |group, first, (), (start, _)| {
                for (index, &seed) in (first..).zip(lanes::<T, _>(seeds, first)) {
                    let cells = &cells[index * cell_count..][..cell_count];
                    let features = &features[index * feature_count..][..feature_count];
                    let loaded = group.load(index - first, seed, (cells, features), start);
                    loaded.map_err(|why| why.within(format_args!("position {index}")))?;
                }
                Ok(())
            },
        )
    }

    fn step(&mut self, py: Python, moves: Moves, mut out: Observations) -> PyResult<()> {
        let Moves { actions, restart: chosen, mut rewards, mut moved } = moves;
        let size = T::GAMES_PER_TASK;
        self.for_each_group(
            py,
            |_, layout| {
                let outcomes = (split_off(&mut rewards, size), split_off(&mut moved, size));
                (outcomes, out.split_off(size, layout))
            },
            |group, first, ((rewards, moved), out), (start, layout)| {
                let (actions, chosen) =
                    (lanes::<T, _>(actions, first), lanes::<T, _>(chosen, first));
                group.step(
                    actions,
                    chosen,
                    split_off(rewards, T::LANES),
                    split_off(moved, T::LANES),
                );
                restart(group, chosen, None, start);
                group.observe(out.split_off(T::LANES, layout));
                Ok(())
            },
        )
    }

    fn observe(&mut self, py: Python, mut out: Observations) -> PyResult<()> {
        self.for_each_group(
            py,
            |_, layout| out.split_off(T::GAMES_PER_TASK, layout),
            |group, _, out, (_, layout)| {
                group.observe(out.split_off(T::LANES, layout));
                Ok(())
            },
        )
    }

    fn count_moves(&mut self, py: Python, mut counts: &mut [i64]) -> PyResult<()> {
        self.for_each_group(
            py,
            |_, _| split_off(&mut counts, T::GAMES_PER_TASK),
            |group, _, counts, _| {
                group.count_moves(split_off(counts, T::LANES));
                Ok(())
            },
        )
    }

    fn afterstates(
        &mut self,
        py: Python,
        counts: &[i64],
        mut cells: &mut [u8],
        mut rows: &mut [AfterstateRow],
    ) -> PyResult<()> {
        self.for_each_group(
            py,
            |first, layout| {
                let count = counts[first..].iter().take(T::GAMES_PER_TASK).sum::<i64>() as usize;
                (split_off(&mut cells, count * layout.cell_count()), split_off(&mut rows, count))
            },
            |group, first, (cells, rows), (_, layout)| {
                for (lane, &count) in lanes::<T, _>(counts, first).iter().enumerate() {
                    let cells = split_off(cells, count as usize * layout.cell_count());
                    group.afterstates(lane, cells, split_off(rows, count as usize));
                }
                Ok(())
            },
        )
    }

    fn label(
        &mut self,
        py: Python,
        fields: &str,
        model: Option<&Model>,
        Labels { mut values, mut chances, best }: Labels,
    ) -> PyResult<()> {
        let (goal, choice, budget): (T::Goal, BotChoice, BudgetFields) = parse(fields)?;
        let (models, budget) =
            (model_set::<T::Game>(model)?, Budget::try_from(budget).map_err(refused)?);
        py.detach(|| <T::Game as Game>::Bot::prepare(&models.models));

        let (groups, width) = (&self.groups, self.layout.action_count());
        let size = self.count.div_ceil(self.threads.count() * LABEL_TASKS_PER_THREAD);
        let tasks = (0..).step_by(size).zip(best.chunks_mut(size)).map(|(first, best)| {
            (
                first,
                best,
                split_off(&mut values, size * width),
                split_off(&mut chances, size * width),
            )
        });
        self.threads.run(py, tasks.collect(), |(first, best, mut values, mut chances), control| {
            for (index, best) in (first..).zip(best).take_while(|_| control.proceed()) {
                let (group, lane) = (&groups[index / T::LANES], index % T::LANES);
                let (values, chances) =
                    (split_off(&mut values, width), split_off(&mut chances, width));
                values.fill(f64::NAN);
                chances.fill(f64::NAN);
                *best = 0;
                let position = group.position(lane);
                let bot = models.choose(choice.bot.as_deref(), &position)?;
                let (clock, out) =
                    (SearchClock::new(budget, control), Label { values, chances, best });
                group.label(lane, &position, (&bot, budget, goal), &clock, out);
            }
            Ok(())
        })
    }

    fn record(&self, index: usize) -> [u64; 3] {
        let (group, lane) = self.lane_of(index);
        let [move_count, score] = group.progress(lane);
        [group.seed(lane), move_count, score]
    }

    fn state(&self, index: usize) -> String {
        let (group, lane) = self.lane_of(index);
        state_json(&group.position(lane), group.progress(lane)[0])
    }

    fn legal_moves(&self, index: usize) -> (Vec<usize>, String) {
        let (group, lane) = self.lane_of(index);
        let (actions, moves) = group.moves(lane).into_iter().unzip();
        (actions, to_json(&group.position(lane).describe_moves(moves)))
    }
}
