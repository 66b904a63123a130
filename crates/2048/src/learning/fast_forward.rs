//! A game at depth 1, played on the bitboard alone. Ranking moves on the plain board takes longer
//! than looking their weights up.

use std::hint::select_unpredictable;

use tilewright_core::{Playout, SearchStats, Seed};

use super::Network;
use super::logistic::logistic;
use super::slides::Slides;
use crate::Twenty48;
use crate::bitboard::{Bitboard, MAX_TILE_SUM};
use crate::search::Grid;
use crate::step::SpawnDraw;

/// Makes the moves that [`Playout::play`] would, up to `max_moves` in all, while a bitboard can.
pub fn fast_forward(network: &Network, game: &mut Playout<Twenty48>, seed: Seed, max_moves: u64) {
    let four_probability = game.end.rules().four_probability;
    let Some(start) =
        Bitboard::of(game.end.board()).filter(|_| !network.plays_halved(four_probability))
    else {
        return;
    };
    let (mut board, mut tile_sum, mut fours) = (start, start.tile_sum(), 0);
    while game.moves < max_moves && tile_sum <= MAX_TILE_SUM {
        let mut slides = Slides::<4>::new();
        slides.add(network.shape, board, 0);
        let (lookup, mut best) = (network.lookup(board), (board, -1.0));
        network.sums(slides.boards(), |number, sum| {
            let (after, value) = (slides.boards()[number], f64::from(logistic(sum)));
            let value = lookup.map_or(value, |lookup| lookup.value_or_estimate(after, value));
            best = select_unpredictable(value > best.1, (after, value), best);
        });
        let (after, 0.0..) = best else { break };
        let draw = SpawnDraw::new(&mut seed.for_move(game.moves), four_probability);
        board =
            after.with_spawn(draw.place.below(after.empty_count() as usize) as u64, draw.is_four);
        tile_sum += 2 << u32::from(draw.is_four);
        fours += u64::from(draw.is_four);
        game.moves += 1;
        game.stats += SearchStats { nodes: slides.boards().len() as u64, expanded: 1 };
    }
    game.end.skip_to(board.into(), board.score_from_twos() - start.score_from_twos() - 4 * fours);
}
