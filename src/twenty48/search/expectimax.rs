//! One pass of expectimax to a fixed depth, over any board and any evaluation.

use std::hint::select_unpredictable;

use super::evaluator::{Evaluator, Expander, Replies, greater};
use super::table::Memory;
use super::{Grid, MoveValues, Spawned, value_moves};
use crate::game::{Meter, Stopped, Tally};

/// The chances that a spawn is a 2 and that it is a 4.
pub type Odds = [f64; 2];

/// A selective search follows a spawn this rare one move less deeply. A 4 weighs as much as two 2s,
/// so under the usual odds all lines then end at about the same tile mass, and compare fairly.
const RARE_SPAWN: f64 = 0.25;

/// What a pass may leave out. A value depends on the board and the depth alone either way, never
/// on the path to it, so the table cannot change a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breadth {
    Full,
    /// Follows rare spawns less deeply, and passes over futile moves.
    Selective,
}

pub struct Expectimax<'a, 'm, E, M> {
    evaluator: &'a E,
    memory: &'a mut M,
    meter: &'a mut Meter<'m>,
    odds: Odds,
    /// How much depth a 2 and a 4 use up.
    spawn_costs: [u8; 2],
    selective: bool,
}

impl<'a, 'm, E, M: Memory> Expectimax<'a, 'm, E, M> {
    pub fn new(
        evaluator: &'a E,
        odds: Odds,
        breadth: Breadth,
        memory: &'a mut M,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        let selective = breadth == Breadth::Selective;
        let spawn_costs = odds.map(|odds| 1 + u8::from(selective && odds <= RARE_SPAWN));
        Self { evaluator, memory, meter, odds, spawn_costs, selective }
    }

    /// The value of every legal move at a depth of 2 or more.
    pub fn root<G: Grid>(&mut self, grid: &G, depth: u8) -> Result<MoveValues, Stopped>
    where
        E: Evaluator<G>,
    {
        self.meter.tally.expanded += 1;
        value_moves(grid, |after| self.value(after, depth))
    }

    /// The value of a board straight after a slide: the mean, over spawns, of the best next move.
    #[inline(always)]
    fn value<G: Grid>(&mut self, after: &G, depth: u8) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        let address = self.memory.address(after.key(), depth);
        if let Some(known) = self.memory.get(address) {
            return Ok(known);
        }
        let value = if depth == 2 { self.last_ply(after)? } else { self.inner_ply(after, depth)? };
        self.memory.set(address, value);
        Ok(value)
    }

    /// Where a search spends most of its time. With no branch between a cell's two spawns, the
    /// processor overlaps their lookups.
    #[inline(never)]
    fn last_ply<G: Grid>(&mut self, after: &G) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        let expander = self.evaluator.expander(after);
        let (mut sum, mut cells) = (0.0, 0_u32);
        for [two, four] in after.after_spawns() {
            self.meter.check()?;
            sum += self.odds[0] * self.best_score(&expander, &two)
                + self.odds[1] * self.best_score(&expander, &four);
            cells += 1;
        }
        Ok(sum / f64::from(cells))
    }

    #[inline(never)]
    fn inner_ply<G: Grid>(&mut self, after: &G, depth: u8) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        if !self.selective {
            return self.mean_over_spawns(after, |search, spawned, _| {
                search.best_of_all(spawned, depth - 1)
            });
        }
        let expander = self.evaluator.expander(after);
        self.mean_over_spawns(
            after,
            #[inline(always)]
            |search, spawned, cost| match depth - cost {
                1 => Ok(search.best_score(&expander, spawned)),
                depth if E::FUTILITY == 0.0 => search.best_of_all(spawned, depth),
                depth => search.best_of_promising(expander.replies(spawned), depth),
            },
        )
    }

    /// `best` is given each board that can spawn, and the depth that its spawn uses up.
    #[inline(always)]
    fn mean_over_spawns<G: Grid>(
        &mut self,
        after: &G,
        best: impl Fn(&mut Self, &Spawned<G>, u8) -> Result<f64, Stopped>,
    ) -> Result<f64, Stopped> {
        let (mut sum, mut cells) = (0.0, 0_u32);
        for [two, four] in after.after_spawns() {
            self.meter.check()?;
            if self.odds[0] > 0.0 {
                sum += self.odds[0] * best(self, &two, self.spawn_costs[0])?;
            }
            if self.odds[1] > 0.0 {
                sum += self.odds[1] * best(self, &four, self.spawn_costs[1])?;
            }
            cells += 1;
        }
        // A legal move always leaves an empty cell.
        Ok(sum / f64::from(cells))
    }

    #[inline(always)]
    fn best_score<G>(&mut self, expander: &impl Expander<G>, spawned: &Spawned<G>) -> f64 {
        let (best, nodes) = expander.best_reply(spawned);
        self.meter.tally += Tally { nodes, expanded: 1 };
        best
    }

    #[inline(always)]
    fn best_of_all<G: Grid>(&mut self, spawned: &Spawned<G>, depth: u8) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        self.meter.tally.expanded += 1;
        let mut best = 0.0;
        for after in spawned.grid.after_moves().iter().flatten() {
            best = greater(best, self.value(after, depth)?);
        }
        Ok(best)
    }

    /// Takes the moves by falling score, so that the value of one can rule out the rest.
    #[inline(always)]
    fn best_of_promising<G: Grid>(
        &mut self,
        mut replies: Replies<G>,
        depth: u8,
    ) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        self.meter.tally += Tally { nodes: replies.legal_count(), expanded: 1 };
        let mut best = 0.0;
        loop {
            let scores = &mut replies.scores;
            let higher = |a: usize, b: usize| select_unpredictable(scores[b] > scores[a], b, a);
            let next = higher(higher(0, 1), higher(2, 3));
            if scores[next] < best * E::FUTILITY {
                return Ok(best);
            }
            scores[next] = -1.0;
            best = greater(best, self.value(&replies.boards[next], depth)?);
        }
    }
}
