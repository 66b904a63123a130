//! The moves from a position, and the full search below them.

use tilewright_core::{NodeLimiter, Stopped};

use super::evaluator::{MoveEvaluator, Wanted};
use super::line::{Branch, LOST, Line, follow};
use crate::grid::piece::PieceId;
use crate::position::observation::Observation;

/// A search from one position.
pub struct Search<'a> {
    pub observation: &'a Observation,
    pub evaluator: MoveEvaluator<'a>,
    /// The first moves, which a search gives values to in this order.
    pub root_moves: Vec<Branch>,
}

impl Search<'_> {
    /// The piece that is in hand at the end of a line, if the previews show it.
    pub fn piece_after(&self, line: &Line) -> Option<PieceId> {
        self.observation.hand.queue.get(usize::from(line.next) - 1).copied()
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
        if depth == 1 || branch.loses() {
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
