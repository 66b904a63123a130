//! Values a board's moves by a network, on the fastest grid that can stand for the board.

use tilewright_core::{Depth, SearchResult};

use super::evaluator::WithBook;
use super::network::Network;
use crate::Board;
use crate::bitboard::MAX_TILE_SUM;
use crate::board::tile_value;
use crate::search::{Embedded, MoveValues, Request, search_grid};
use crate::shape::Shape;

/// The board must have the network's shape, either way up.
pub fn value_moves(network: &Network, board: &Board, request: Request) -> SearchResult<MoveValues> {
    let shape = network.shape;
    assert!(
        Shape::new(board.rows(), board.cols()) == Some(shape),
        "this network plays only {shape}"
    );
    if network.plays_halved(request.four_probability)
        && let Some(halved) = halved(board)
    {
        return value_moves(network, &halved, Request { four_probability: 0.0, ..request });
    }
    let Some(bits) = scaled_to_fit(board).and_then(|light| shape.embed(&light)) else {
        return search_grid(board, network, request);
    };
    let upright =
        |found: SearchResult<MoveValues>| found.map(|values| Shape::upright(board, values));
    let on_depth = request.on_depth.map(|show| move |found| show(upright(found)));
    let request = Request { on_depth: on_depth.as_ref().map(|show| show as _), ..request };
    let grid = Embedded { board: bits, shape };
    upright(match network.lookup(bits) {
        Some(lookup) => search_grid(&grid, &WithBook { network, lookup }, request),
        None => search_grid(&grid, network, request),
    })
}

/// Nothing if it has a 2.
fn halved(board: &Board) -> Option<Board> {
    let mut halved = *board;
    halved.exponents_mut().iter_mut().for_each(|tile| *tile = tile.saturating_sub(1));
    (!board.exponents().contains(&1)).then_some(halved)
}

/// A board that plays like this one for the length of any search, but is light enough for a
/// bitboard. Its largest tiles are halved, as long as no smaller tile can grow to meet them.
pub fn scaled_to_fit(board: &Board) -> Option<Board> {
    let mut board = *board;
    while board.tile_sum() > MAX_TILE_SUM {
        let tiles = || board.exponents().iter().copied();
        let can_halve = |&exponent: &u8| {
            let smaller: u64 = tiles().filter(|&other| other < exponent).map(tile_value).sum();
            smaller + 4 * Depth::MAX < tile_value(exponent) / 2
        };
        let Some(least_halved) = tiles().filter(can_halve).max() else {
            // Just short of 65536 there is no gap, and the book is needed most. A bitboard only
            // fails to merge two 32768s, and the second is at least six merges away.
            let large: u64 = tiles().filter(|&exponent| exponent >= 10).map(tile_value).sum();
            return (large < 65536).then_some(board);
        };
        board.exponents_mut().iter_mut().for_each(|tile| *tile -= u8::from(*tile >= least_halved));
    }
    Some(board)
}
