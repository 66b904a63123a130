//! Works out, for the boards of a whole solution, the best chance of making each tile.

use std::array::from_fn;

use super::solution::{CERTAIN, Layer, MAX_CELLS, Solution, largest_target};
use crate::bitboard::Bitboard;

/// By target, from the largest down to 4.
type Chances = [f64; MAX_CELLS];

impl Solution {
    /// Fills in the chances of `parts`, which have some of the boards of each of its layers.
    pub(super) fn add_chances_to(&self, parts: &mut [Layer]) {
        // Of the layers that a 2 and a 4 lead to.
        let mut later = [Vec::new(), Vec::new()];
        for (number, (layer, part)) in self.layers.iter().zip(parts).enumerate().rev() {
            let chances: Vec<_> = layer
                .boards
                .iter()
                .map(|&board| self.chances(Bitboard(board), number, &later))
                .collect();
            let least_made =
                part.boards.iter().map(|&board| Bitboard(board).largest_exponent()).min();
            let targets = least_made.map_or(0, |made| largest_target(self.shape) - made);
            let column = |target: usize| {
                let places =
                    part.boards.iter().filter_map(|board| layer.boards.binary_search(board).ok());
                places.map(|place| (chances[place][target] * CERTAIN).round() as u16).collect()
            };
            part.chances = (0..targets.into()).map(column).collect();
            later = [chances, std::mem::take(&mut later[0])];
        }
    }

    fn chances(&self, after: Bitboard, layer: usize, later: &[Vec<Chances>; 2]) -> Chances {
        let (shape, odds) = (self.shape, self.odds());
        let (mut sums, mut cells) = ([0.0; MAX_CELLS], 0.0);
        for two in shape.empty_cells(after) {
            for is_four in (0..2).filter(|&is_four| odds[is_four] > 0.0) {
                let position = Bitboard(after.0 | two << is_four);
                let of = |next| {
                    let boards = &self.layers[layer + 1 + is_four].boards;
                    later[is_four]
                        [boards.binary_search(&shape.canonical(next)).expect("it is whole")]
                };
                let greater = |a: Chances, b: Chances| from_fn(|target| a[target].max(b[target]));
                let best = shape.after_moves(position).map(of).fold([0.0; MAX_CELLS], greater);
                sums = from_fn(|target| sums[target] + odds[is_four] * best[target]);
            }
            cells += 1.0;
        }
        let unmade = usize::from(largest_target(shape) - after.largest_exponent());
        from_fn(|target| if target < unmade { sums[target] / cells } else { 1.0 })
    }
}
