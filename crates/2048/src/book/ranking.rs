//! Numbers the boards whose block is in place, within each sum of the other ten cells.
//!
//! A board is two halves of five cells. Its place is an offset for the first half's sum, and then
//! each half's rank among the halves of its sum. So no board is ever stored, sorted or hashed.

use super::goal::Goal;
use crate::bitboard::Bitboard;
use crate::board::tile_value;

const HALF_BITS: u32 = 20;
/// A half with three equal tiles of this exponent or more is left out. Good play never makes one.
const NEVER_THREE: u8 = 5;

/// A half's layer, and its rank there.
#[derive(Clone, Copy)]
struct Rank {
    layer: u16,
    within: u16,
}

pub struct Ranking {
    block: Bitboard,
    ranks: Vec<Option<Rank>>,
    /// By layer, ascending.
    halves: Vec<Vec<u32>>,
    /// By a board's layer, and then its first half's.
    offsets: Vec<Vec<usize>>,
}

impl Ranking {
    pub fn new(goal: Goal) -> Self {
        let mut halves = vec![Vec::new(); goal.layers()];
        let rank = |half: u32| {
            let tiles = [0, 4, 8, 12, 16].map(|shift| (half >> shift & 0xf) as u8);
            let count = |tile| tiles.iter().filter(|&&other| other == tile).count();
            let is_kept = |&tile: &u8| tile < goal.0 && (tile < NEVER_THREE || count(tile) < 3);
            let layer = tiles.map(tile_value).iter().sum::<u64>() as usize / 2;
            let list = halves.get_mut(layer).filter(|_| tiles.iter().all(is_kept))?;
            list.push(half);
            Some(Rank { layer: layer as u16, within: list.len() as u16 - 1 })
        };
        let ranks = (0..1 << HALF_BITS).map(rank).collect();
        let offsets_in = |layer: usize| {
            let sizes = (0..=layer).map(|first| halves[first].len() * halves[layer - first].len());
            sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size))).collect()
        };
        let offsets = (0..goal.layers()).map(offsets_in).collect();
        Self { block: goal.block(), ranks, halves, offsets }
    }

    /// The place in its layer of a board whose block is in place, unless it is left out.
    #[inline(always)]
    pub fn place(&self, Bitboard(board): Bitboard, layer: usize) -> Option<usize> {
        let first = self.ranks[(board >> 12 & 0xf | board >> 24 & 0xffff0) as usize]?;
        let second = self.ranks[(board >> 44) as usize]?;
        let offset = self.offsets.get(layer)?[usize::from(first.layer)];
        let row = self.halves[usize::from(second.layer)].len();
        Some(offset + usize::from(first.within) * row + usize::from(second.within))
    }

    /// The boards of `layer` whose first half is of `first_layer`, in the order of their places.
    #[inline(always)]
    pub fn boards(&self, layer: usize, first_layer: usize) -> impl Iterator<Item = Bitboard> {
        self.halves[first_layer].iter().flat_map(move |&first| {
            let upper = self.block.0 | u64::from(first & 0xf) << 12 | u64::from(first >> 4) << 28;
            let seconds = self.halves[layer - first_layer].iter();
            seconds.map(move |&second| Bitboard(upper | u64::from(second) << 44))
        })
    }
}
