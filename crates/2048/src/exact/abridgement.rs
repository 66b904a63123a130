//! Cuts a solution down to the boards that perfect play meets, which are a small part of it.

use std::collections::{BTreeMap, BTreeSet};

use super::solution::{Layer, Solution};
use crate::bitboard::Bitboard;

/// What follows a slide is kept if perfect play makes that slide at least this often.
const LEAST_CHANCE: f64 = 2e-6;
/// Values are rounded to this many parts of a point, and then compress well.
const PRECISION: f64 = 16.0;

impl Solution {
    /// Keeps every move of the positions that perfect play is at all likely to meet, and adds
    /// each one's chance of making each tile.
    ///
    /// # Panics
    ///
    /// If it is abridged already.
    pub fn abridged(&self) -> Self {
        assert!(!self.is_abridged, "only a whole solution can be abridged");
        let (shape, odds) = (self.shape, self.odds());
        let mut met = vec![BTreeMap::<u64, f64>::new(); self.layers.len() + 2];
        let mut kept = vec![BTreeSet::new(); self.layers.len() + 2];
        met[0].insert(0, 1.0);
        for layer in 0..self.layers.len() {
            let likely = std::mem::take(&mut met[layer]).into_iter();
            for (board, chance) in likely.filter(|&(_, chance)| chance >= LEAST_CHANCE) {
                let cells = shape.empty_cells(Bitboard(board)).count() as f64;
                let spawns =
                    shape.empty_cells(Bitboard(board)).flat_map(|two| [(two, 0), (two, 1)]);
                for (two, is_four) in spawns.filter(|&(_, is_four)| odds[is_four] > 0.0) {
                    let (position, next) = (Bitboard(board | two << is_four), layer + 1 + is_four);
                    // A game's first tile is followed by a spawn, and not by a slide.
                    let afters: Vec<_> = match layer {
                        0 => vec![shape.canonical(position)],
                        _ => shape
                            .after_moves(position)
                            .map(|after| shape.canonical(after))
                            .collect(),
                    };
                    let value = |&after: &u64| {
                        Bitboard(after).score_from_twos() as f64
                            + self.rounded_value(next, after).unwrap_or(0.0)
                    };
                    // The bot may take any of the moves that tie once they are rounded.
                    let most = afters.iter().map(value).fold(0.0, f64::max);
                    let best: Vec<_> = afters.iter().filter(|after| value(after) == most).collect();
                    for &after in &best {
                        *met[next].entry(*after).or_default() +=
                            chance * odds[is_four] / cells / best.len() as f64;
                    }
                    kept[next].extend(afters);
                }
            }
        }
        let layers = (0..self.layers.len()).zip(kept).map(|(layer, kept)| {
            let valued = |board| Some((board, self.rounded_value(layer, board)?));
            let (boards, values) = kept.into_iter().filter_map(valued).unzip();
            Layer { boards, values, chances: Vec::new() }
        });
        let mut layers: Vec<_> = layers.collect();
        self.add_chances_to(&mut layers);
        Self { layers, is_abridged: true, ..*self }
    }

    fn rounded_value(&self, layer: usize, board: u64) -> Option<f64> {
        Some((self.layers.get(layer)?.value(board)? * PRECISION).round() / PRECISION)
    }
}
