//! Spends a budget on the moves of a position.

use tilewright_core::{Budget, Deepest, NodeLimiter, Nodes, SearchControl, Stopped};

use super::beam;
use super::judge::{Judge, Wanted};
use super::line::{Branch, LOST, Line, follow};
use super::weights::Weights;
use crate::hand::Situation;
use crate::piece::PieceId;

const POLL_INTERVAL: u64 = 1_000;

/// Worth about a millisecond. With no queue it stops at depth 1, the usual measure of such games,
/// which would otherwise be far too long to play out.
pub fn default_nodes(has_queue: bool) -> Nodes {
    if has_queue { Nodes::of::<20_000>() } else { Nodes::of::<1>() }
}

/// A search from one position.
pub struct Search<'a> {
    pub situation: &'a Situation,
    pub judge: Judge<'a>,
    /// The first moves, which a search gives values to in this order.
    pub firsts: Vec<Branch>,
}

/// Every legal move with its value, in no order.
pub fn search(
    situation: &Situation,
    weights: &Weights,
    budget: Budget,
    control: &dyn SearchControl,
) -> Deepest<Vec<(Branch, f32)>> {
    let (mut judge, hand) = (Judge::new(weights), &situation.hand);
    let mut limiter = NodeLimiter::new(control, POLL_INTERVAL);
    let firsts = judge
        .branches(
            situation,
            (&Line::start(situation), Some(hand.piece)),
            Wanted::ALL,
            &mut limiter.stats,
        )
        .1
        .to_vec();
    let at_depth_1: Vec<_> = firsts.iter().map(|branch| branch.value).collect();
    let mut search = Search { situation, judge, firsts };

    let budget = if budget == Budget::Default {
        Budget::Nodes(default_nodes(!hand.queue.is_empty()))
    } else {
        budget
    };
    let Deepest { result, depth, complete, stats } = match budget {
        Budget::Nodes(nodes) if !hand.queue.is_empty() => {
            beam::within(&mut search, limiter, Some(nodes), at_depth_1)
        }
        Budget::Time(_) if !hand.queue.is_empty() => {
            beam::within(&mut search, limiter, None, at_depth_1)
        }
        _ => limiter.deepen(budget, at_depth_1, |limiter, depth, _| search.exhaust(limiter, depth)),
    };
    let mut moves: Vec<_> = search.firsts.into_iter().zip(result).collect();
    if hand.may_hold && hand.hold == Some(hand.piece) {
        moves.extend(
            moves.clone().into_iter().map(|(branch, value)| (branch.through_hold(), value)),
        );
    }
    Deepest { result: moves, depth, complete, stats }
}

impl Search<'_> {
    /// The piece that is in hand at the end of a line, if the previews show it.
    pub fn piece_after(&self, line: &Line) -> Option<PieceId> {
        self.situation.hand.queue.get(usize::from(line.next) - 1).copied()
    }

    fn exhaust(&mut self, limiter: &mut NodeLimiter, depth: u8) -> Result<Vec<f32>, Stopped> {
        let start = Line::start(self.situation);
        self.firsts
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
        let situation = self.situation;
        let line = follow(&situation.rules, line, branch);
        let pieces = self
            .piece_after(&line)
            .map_or(0..situation.rules.pieces.len() as PieceId, |piece| piece..piece + 1);
        let mut sum = 0.0;
        for piece in pieces.clone() {
            limiter.check()?;
            let wanted = if depth == 2 { Wanted::From(f32::MAX) } else { Wanted::ALL };
            let (best, branches) =
                self.judge.branches(situation, (&line, Some(piece)), wanted, &mut limiter.stats);
            let (mut best, branches) = (if depth == 2 { best } else { LOST }, branches.to_vec());
            for branch in &branches {
                best = best.max(self.value(limiter, &line, branch, depth - 1)?);
            }
            sum += best;
        }
        Ok(sum / pieces.len() as f32)
    }
}
