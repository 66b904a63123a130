//! A pattern player as a bot: it is shown the field that each move leaves, and nothing else.

use std::cmp::Reverse;

use tilewright_core::{Analysis, Choice, Game, Playout, Poller, SearchControl, SearchStats, Seed};

use super::LONGEST_SPRINT;
use crate::Blocks;
use crate::patterns::{Appraiser, Desk};
use crate::position::hand::Situation;
use crate::position::options::Options;
use crate::position::step::Move;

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
        let piece = situation.hand.piece_for(use_hold).expect("the move was listed");
        let cells = placement.cells(situation.rules.piece(piece));
        Choice {
            action: Move { cells, use_hold, touch: None },
            value: appraisals[place].gain as f64,
        }
    };
    let stats = SearchStats { nodes: order.len() as u64, expanded: 1 };
    Analysis { choices: order.into_iter().map(choice).collect(), depth: 1, complete: true, stats }
}

pub fn sprint(player: &Appraiser, game: &mut Playout<Blocks>, seed: Seed, max_moves: u64) {
    let (mut options, mut desk, mut rng) = (Options::default(), Desk::default(), seed.for_start());
    let last_move = max_moves.min(game.moves + LONGEST_SPRINT);
    while game.moves < last_move && !game.end.is_over() {
        options.list(&game.end.situation);
        let best = player.choose(&game.end.situation.field.0, &options.fields, &mut desk);
        let (placement, use_hold) = options.get(best.expect("a live game has a move"));
        game.end.play_unchecked(placement, use_hold, &mut rng);
        game.stats += SearchStats { nodes: options.fields.len() as u64, expanded: 1 };
        game.moves += 1;
    }
}
