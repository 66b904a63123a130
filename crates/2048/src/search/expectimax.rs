//! One pass of expectimax to a fixed depth, over any board and any evaluation.

use std::hint::select_unpredictable;

use tilewright_core::{NodeLimiter, SearchStats, Stopped};

use super::evaluator::{Evaluator, Expander, Replies, greater};
use super::table::TranspositionTable;
use super::{Grid, Odds, Spawned};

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

/// What all the threads of one pass share.
pub struct Pass<'a, E, M> {
    evaluator: &'a E,
    table: &'a M,
    odds: Odds,
    /// How much depth a 2 and a 4 use up.
    spawn_costs: [u8; 2],
    selective: bool,
}

impl<E, M> Clone for Pass<'_, E, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, M> Copy for Pass<'_, E, M> {}

impl<'a, E, M> Pass<'a, E, M> {
    pub fn new(evaluator: &'a E, odds: Odds, breadth: Breadth, table: &'a M) -> Self {
        let selective = breadth == Breadth::Selective;
        let spawn_costs = odds.map(|odds| 1 + u8::from(selective && odds <= RARE_SPAWN));
        Self { evaluator, table, odds, spawn_costs, selective }
    }

    pub fn is_selective(&self) -> bool {
        self.selective
    }

    pub fn exact<G: Grid>(&self, after: &G) -> Option<f64>
    where
        E: Evaluator<G>,
    {
        self.evaluator.exact(after)
    }

    pub fn odds_of<G>(&self, spawned: &Spawned<G>) -> f64 {
        self.odds[usize::from(spawned.exponent - 1)]
    }
}

pub struct Expectimax<'a, 'm, E, M> {
    pass: Pass<'a, E, M>,
    limiter: &'a mut NodeLimiter<'m>,
}

impl<'a, 'm, E, M: TranspositionTable> Expectimax<'a, 'm, E, M> {
    pub fn new(pass: Pass<'a, E, M>, limiter: &'a mut NodeLimiter<'m>) -> Self {
        Self { pass, limiter }
    }

    /// The value of a board straight after a slide, at a depth of 2 or more: the mean, over spawns,
    /// of the best next move.
    #[inline(always)]
    pub fn value<G: Grid>(&mut self, after: &G, depth: u8) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        let Pass { evaluator, table, odds, .. } = self.pass;
        if let Some(exact) = evaluator.exact(after) {
            return Ok(exact);
        }
        let address = table.address(after.key(), depth);
        if let Some(known) = table.get(address) {
            return Ok(known);
        }
        let value = match depth {
            2 => evaluator.last_ply(after, odds, self.limiter)?,
            _ => self.inner_ply(after, depth)?,
        };
        table.set(address, value);
        Ok(value)
    }

    /// One term of [`Self::value`], at a depth of 3 or more, before it is weighted by its odds.
    pub fn after_spawn<G: Grid>(
        &mut self,
        after: &G,
        spawned: &Spawned<G>,
        depth: u8,
    ) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        let evaluator = self.pass.evaluator;
        match self.pass.selective {
            true => self.best_selected(&evaluator.expander(after), spawned, depth),
            false => self.best_of_all(spawned, depth - 1),
        }
    }

    #[inline(never)]
    fn inner_ply<G: Grid>(&mut self, after: &G, depth: u8) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        if !self.pass.selective {
            return self
                .mean_over_spawns(after, |search, spawned| search.best_of_all(spawned, depth - 1));
        }
        let expander = self.pass.evaluator.expander(after);
        self.mean_over_spawns(
            after,
            #[inline(always)]
            |search, spawned| search.best_selected(&expander, spawned, depth),
        )
    }

    #[inline(always)]
    fn mean_over_spawns<G: Grid>(
        &mut self,
        after: &G,
        best: impl Fn(&mut Self, &Spawned<G>) -> Result<f64, Stopped>,
    ) -> Result<f64, Stopped> {
        let (mut sum, mut cells, odds) = (0.0, 0_u32, self.pass.odds);
        for [two, four] in after.after_spawns() {
            self.limiter.check()?;
            if odds[0] > 0.0 {
                sum += odds[0] * best(self, &two)?;
            }
            if odds[1] > 0.0 {
                sum += odds[1] * best(self, &four)?;
            }
            cells += 1;
        }
        // A legal move always leaves an empty cell.
        Ok(sum / f64::from(cells))
    }

    /// `depth` is that of the board before the spawn.
    #[inline(always)]
    fn best_selected<G: Grid>(
        &mut self,
        expander: &impl Expander<G>,
        spawned: &Spawned<G>,
        depth: u8,
    ) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        let depth = depth - self.pass.spawn_costs[usize::from(spawned.exponent - 1)];
        match E::SELECTIVITY.least_promising {
            _ if depth == 1 => Ok(expander.counted_best_reply(spawned, self.limiter)),
            None => self.best_of_all(spawned, depth),
            Some(floor) => self.best_of_promising(expander.replies(spawned), depth, floor),
        }
    }

    #[inline(always)]
    fn best_of_all<G: Grid>(&mut self, spawned: &Spawned<G>, depth: u8) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        self.limiter.stats.expanded += 1;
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
        least_promising: fn(f64) -> f64,
    ) -> Result<f64, Stopped>
    where
        E: Evaluator<G>,
    {
        self.limiter.stats += SearchStats { nodes: replies.legal_count(), expanded: 1 };
        let mut best = 0.0;
        loop {
            let scores = &mut replies.scores;
            let higher = |a: usize, b: usize| select_unpredictable(scores[b] > scores[a], b, a);
            let next = higher(higher(0, 1), higher(2, 3));
            if scores[next] < least_promising(best) {
                return Ok(best);
            }
            scores[next] = -1.0;
            best = greater(best, self.value(&replies.boards[next], depth)?);
        }
    }
}
