//! Spends a budget on the moves of a position.

use tilewright_core::{Budget, NodeLimiter, Nodes, OnDepth, SearchControl, SearchResult};

use super::beam;
use super::evaluator::{MoveEvaluator, Wanted};
use super::line::{Branch, Line};
use super::tree::Search;
use super::weights::Weights;
use crate::position::observation::Observation;

const POLL_INTERVAL: u64 = 1_000;

/// A timed search for a perfect clear gets this many nodes for each millisecond, which is about a fifth of it.
const CLEARING_NODES_PER_MS: u64 = 2_000;

/// Worth about a millisecond. A bot that plays to survive stops at depth 1 if it has no queue. That is
/// the usual measure of such games, which would otherwise be far too long to play out.
pub fn default_nodes(has_queue: bool, plays_for_score: bool) -> Nodes {
    if has_queue || plays_for_score { Nodes::of::<20_000>() } else { Nodes::of::<1>() }
}

/// Every legal move with its value, in no order. The caller replaces [`Budget::Default`].
pub fn search(
    observation: &Observation,
    weights: &Weights,
    budget: Budget,
    control: &dyn SearchControl,
    on_depth: OnDepth<Vec<(Branch, f32)>>,
) -> SearchResult<Vec<(Branch, f32)>> {
    let (mut evaluator, hand) = (MoveEvaluator::new(weights), &observation.hand);
    let mut limiter = NodeLimiter::new(control, POLL_INTERVAL);
    let root_moves = evaluator
        .branches(
            observation,
            (&Line::start(observation), Some(hand.piece)),
            Wanted::ALL,
            &mut limiter.stats,
        )
        .1
        .to_vec();
    let at_depth_1: Vec<_> = root_moves.iter().map(|branch| branch.value).collect();
    let mut search = Search { observation, evaluator, root_moves: root_moves.clone(), plan: None };
    let with_moves = |values: Vec<f32>| {
        let mut moves: Vec<_> = root_moves.iter().copied().zip(values).collect();
        if hand.may_hold && hand.hold == Some(hand.piece) {
            moves.extend(
                moves.clone().into_iter().map(|(branch, value)| (branch.through_hold(), value)),
            );
        }
        moves
    };
    let on_depth = on_depth.map(|show| move |found: SearchResult<_>| show(found.map(with_moves)));
    let on_depth = on_depth.as_ref().map(|show| show as _);

    let clearing_nodes = match budget {
        Budget::Nodes(nodes) => nodes.get() / 4,
        _ => budget.time().map_or(0, |time| time.as_millis() as u64 * CLEARING_NODES_PER_MS),
    };
    if clearing_nodes > 0 && !hand.queue.is_empty() && wants_perfect_clear(weights, observation) {
        search.plan_perfect_clear(&mut limiter, hand.queue.len() + 2, clearing_nodes);
    }
    let found = match budget {
        Budget::Nodes(nodes) if !hand.queue.is_empty() => {
            beam::within(&mut search, limiter, Some(nodes), at_depth_1, on_depth)
        }
        Budget::Time(_) if !hand.queue.is_empty() => {
            beam::within(&mut search, limiter, None, at_depth_1, on_depth)
        }
        _ => limiter.deepen(budget, at_depth_1, on_depth, |limiter, depth, _| {
            search.exhaust(limiter, depth)
        }),
    };
    found.map(with_moves)
}

fn wants_perfect_clear(
    weights: &Weights,
    Observation { rules, incoming, .. }: &Observation,
) -> bool {
    *incoming == 0
        && weights.for_score.is_some_and(|own| match own.plays_for_attack {
            true => rules.set.attack.pays_for_perfect_clears(),
            false => rules.set.scoring.pays_for_perfect_clears(),
        })
}
