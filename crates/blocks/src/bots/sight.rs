//! A pattern player as a bot: it is shown the field that each move leaves, and nothing else.

use std::cmp::Reverse;

use tilewright_core::{Analysis, Choice, Playout, Poller, SearchControl, SearchStats, Seed};

use crate::Blocks;
use crate::patterns::{Appraiser, Desk};
use crate::position::hand::Situation;
use crate::position::options::Options;

/// In fields evaluated.
const POLL_INTERVAL: usize = 256;

pub fn rank(
    player: &Appraiser,
    situation: &Situation,
    control: &dyn SearchControl,
) -> Analysis<Blocks> {
    let (mut options, mut desk) = (Options::default(), Desk::default());
    if !situation.is_spawn_blocked() {
        options.list(situation);
    }
    let (mut appraisals, poller) = (Vec::new(), Poller::new(control, POLL_INTERVAL));
    for fields in options.fields.chunks(POLL_INTERVAL) {
        appraisals.extend_from_slice(player.appraise(&situation.field.0, fields, &mut desk));
        poller.add(fields.len());
    }
    let mut order: Vec<_> = (0..appraisals.len()).collect();
    order.sort_by_key(|&place| Reverse(appraisals[place]));
    let choice = |place: usize| {
        let (placement, use_hold) = options.get(place);
        Choice {
            action: situation.to_move(placement, use_hold),
            value: appraisals[place].gain as f64,
        }
    };
    let stats = SearchStats { nodes: order.len() as u64, expanded: 1 };
    Analysis { choices: order.into_iter().map(choice).collect(), depth: 1, complete: true, stats }
}

pub fn sprint(player: &Appraiser, game: &mut Playout<Blocks>, seed: Seed, max_moves: u64) {
    let (mut desk, left) = (Desk::default(), max_moves.saturating_sub(game.moves));
    let stats = game.end.play_by_afterstates(left, &mut seed.for_start(), |before, afters| {
        player.choose(before, afters, &mut desk)
    });
    game.stats += stats;
    game.moves += stats.expanded;
}
