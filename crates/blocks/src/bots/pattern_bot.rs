//! A pattern player as a bot: it is shown the field that each move leaves, and nothing else.

use std::cmp::Reverse;

use tilewright_core::{Analysis, Choice, Playout, Poller, SearchControl, SearchStats, Seed};

use crate::Blocks;
use crate::patterns::{PatternEvaluator, Scratch};
use crate::position::afterstates::Afterstates;
use crate::position::observation::Observation;

/// In fields evaluated.
const POLL_INTERVAL: usize = 256;

pub fn rank(
    player: &PatternEvaluator,
    observation: &Observation,
    control: &dyn SearchControl,
) -> Analysis<Blocks> {
    let (mut afterstates, mut scratch) = (Afterstates::default(), Scratch::default());
    if !observation.is_spawn_blocked() {
        afterstates.list(observation);
    }
    let (mut evaluations, poller) = (Vec::new(), Poller::new(control, POLL_INTERVAL));
    for fields in afterstates.fields.chunks(POLL_INTERVAL) {
        evaluations.extend_from_slice(player.evaluate(&observation.field.0, fields, &mut scratch));
        poller.add(fields.len());
    }
    let mut order: Vec<_> = (0..evaluations.len()).collect();
    order.sort_by_key(|&place| Reverse(evaluations[place]));
    let choice = |place: usize| {
        let (placement, use_hold) = afterstates.get(place);
        Choice {
            action: observation.to_move(placement, use_hold),
            value: evaluations[place].gain as f64,
        }
    };
    let stats = SearchStats { nodes: order.len() as u64, expanded: 1 };
    Analysis { choices: order.into_iter().map(choice).collect(), depth: 1, complete: true, stats }
}

pub fn fast_forward(
    player: &PatternEvaluator,
    game: &mut Playout<Blocks>,
    seed: Seed,
    max_moves: u64,
) {
    let (mut scratch, left) = (Scratch::default(), max_moves.saturating_sub(game.moves));
    let stats = game.end.play_by_afterstates(left, &mut seed.for_start(), |before, afters| {
        player.choose(before, afters, &mut scratch)
    });
    game.stats += stats;
    game.moves += stats.expanded;
}
