//! The moves from a position, and the full search below them.

use tilewright_core::{NodeLimiter, SearchStats, Stopped};

use super::evaluator::{MoveEvaluator, Wanted};
use super::line::{Branch, LOST, Line, follow};
use crate::clear_search::{ClearLimits, ClearSearch, ClearStep};
use crate::grid::cells::ones;
use crate::grid::piece::PieceId;
use crate::position::observation::Observation;

/// A search from one position.
pub struct Search<'a> {
    pub observation: &'a Observation,
    pub evaluator: MoveEvaluator<'a>,
    /// The first moves, which a search gives values to in this order.
    pub root_moves: Vec<Branch>,
    /// A first move, and the lines that lead on from it towards a perfect clear. A beam never drops them.
    pub plan: Option<(u32, Vec<Line>)>,
}

impl Search<'_> {
    /// The piece that is in hand at the end of a line, if the previews show it.
    pub fn piece_after(&self, line: &Line) -> Option<PieceId> {
        self.observation.hand.queue.get(usize::from(line.next) - 1).copied()
    }

    /// Looks for a perfect clear of so many pieces, within that many nodes. Its first moves seldom look good.
    pub fn plan_perfect_clear(
        &mut self,
        limiter: &mut NodeLimiter,
        most_pieces: usize,
        nodes: u64,
    ) {
        let (observation, mut own) =
            (self.observation, NodeLimiter::new(limiter.control, limiter.poll_interval));
        own.stop_at(nodes);
        let limits = ClearLimits { solutions: 1, most_rows: usize::MAX, most_pieces };
        let mut search = ClearSearch::new(&observation.rules, &mut own, limits);
        let solution = search.run(observation).ok().and_then(|()| search.solutions.pop());
        limiter.stats += own.stats;
        self.plan = solution.and_then(|moves| {
            let is_planned = |branch: &Branch, planned: &ClearStep| {
                (branch.placement, branch.use_hold) == (planned.placement, planned.use_hold)
            };
            let first = self.root_moves.iter().position(|branch| is_planned(branch, &moves[0]))?;
            let mut lines = vec![follow(
                &observation.rules,
                &Line::start(observation),
                &self.root_moves[first],
            )];
            for planned in &moves[1..] {
                let line = lines.last()?;
                let from = (line, self.piece_after(line));
                let branches =
                    self.evaluator.branches(observation, from, Wanted::ALL, &mut limiter.stats).1;
                let branch = branches.iter().find(|branch| is_planned(branch, planned))?;
                lines.push(follow(&observation.rules, line, branch));
            }
            Some((first as u32, lines))
        });
    }

    /// The mean over the pieces that can follow the previews, of the best value that each gives a line.
    pub fn expect(&mut self, line: &Line, stats: &mut SearchStats) -> f32 {
        let (observation, mut sum) = (self.observation, 0.0);
        for piece in ones(self.unseen()) {
            let from = (line, Some(piece as PieceId));
            sum += self.evaluator.branches(observation, from, Wanted::From(f32::MAX), stats).0;
        }
        sum / self.unseen().count_ones() as f32
    }

    /// The pieces that can follow the previews, a bit each.
    pub fn unseen(&self) -> u64 {
        let Observation { rules, hand, .. } = self.observation;
        rules.dealable(hand.bag)
    }

    pub fn exhaust(&mut self, limiter: &mut NodeLimiter, depth: u8) -> Result<Vec<f32>, Stopped> {
        let start = Line::start(self.observation);
        self.root_moves
            .clone()
            .iter()
            .map(|branch| self.value(limiter, &start, branch, depth))
            .collect()
    }

    /// The value of a branch as the first of `depth` moves. Beyond the previews it is the mean over
    /// all the pieces: a bare position does not tell what is left in a bag.
    fn value(
        &mut self,
        limiter: &mut NodeLimiter,
        line: &Line,
        branch: &Branch,
        depth: u8,
    ) -> Result<f32, Stopped> {
        let is_last = self.observation.pieces_left == u64::from(line.length) + 1;
        if depth == 1 || is_last || branch.loses() {
            return Ok(branch.value);
        }
        let observation = self.observation;
        let line = follow(&observation.rules, line, branch);
        let pieces = self
            .piece_after(&line)
            .map_or(0..observation.rules.pieces.len() as PieceId, |piece| piece..piece + 1);
        let mut sum = 0.0;
        for piece in pieces.clone() {
            limiter.check()?;
            let wanted = if depth == 2 { Wanted::From(f32::MAX) } else { Wanted::ALL };
            let (best, branches) = self.evaluator.branches(
                observation,
                (&line, Some(piece)),
                wanted,
                &mut limiter.stats,
            );
            let (mut best, branches) = (if depth == 2 { best } else { LOST }, branches.to_vec());
            for branch in &branches {
                best = best.max(self.value(limiter, &line, branch, depth - 1)?);
            }
            sum += best;
        }
        Ok(sum / pieces.len() as f32)
    }
}
