//! A model unpacked for play: 128 MiB of 16-bit weights, and 32 lookups a board.

use super::huge_array::HugeArray;
use super::model::STEP;
use super::relative::Relative;
use super::tuples::{
    LONG_SIZE, LONG_WEIGHTS, LongIndices, SHORT_SIZE, SHORT_TUPLES, SHORT_WEIGHTS, long_indices,
    relocated,
};
use super::{Model, logistic};
use crate::twenty48::Board;
use crate::twenty48::bitboard::Bitboard;
use crate::twenty48::search::{Evaluator, Expander, Grid, Replies, Spawned};

const FUTILITY: f64 = 0.97;
/// Keeps the worst live board above a dead one, where the logistic would round to 0.
const LEAST_SUM: f32 = -80.0;

pub struct Network(HugeArray<i16>);

impl Network {
    /// Unpacks a model, and folds the short tuples into the long ones.
    pub fn new(model: &Model) -> Self {
        let (long, short) = model
            .weights
            .split_at(model.weights.partition_point(|&(index, _)| (index as usize) < LONG_WEIGHTS));
        let mut short_tables = vec![0; SHORT_WEIGHTS];
        short
            .iter()
            .for_each(|&(index, weight)| short_tables[index as usize - LONG_WEIGHTS] = weight);

        let mut array = HugeArray::<i16>::zeroed(LONG_WEIGHTS);
        let weights = array.as_mut_slice();
        long.iter().for_each(|&(index, weight)| weights[relocated(index) as usize] = weight);
        for (tuple, table) in SHORT_TUPLES.into_iter().zip(short_tables.as_chunks::<SHORT_SIZE>().0)
        {
            for (place, weight) in (0..).zip(&mut weights[tuple.host * LONG_SIZE..][..LONG_SIZE]) {
                *weight = weight.saturating_add(table[tuple.within(relocated(place)) as usize]);
            }
        }
        Self(array)
    }

    #[inline(always)]
    fn sum(&self, indices: &LongIndices) -> i32 {
        let weights = &self.0.as_slice()[..LONG_WEIGHTS];
        indices
            .as_flattened()
            .iter()
            .map(|&index| i32::from(weights[index as usize % LONG_WEIGHTS]))
            .sum()
    }

    fn value(&self, board: Relative) -> f64 {
        value_of(self.sum(&long_indices(board)))
    }

    /// The sums of the legal moves. All indices come first, so that all lookups are in flight together.
    #[inline(always)]
    fn sums(&self, moves: &[Option<Bitboard>; 4]) -> [Option<i32>; 4] {
        let mut indices = [None; 4];
        for (indices, after) in indices.iter_mut().zip(moves) {
            *indices = after.map(|after| long_indices(after.into()));
        }
        let mut sums = [None; 4];
        for (sum, indices) in sums.iter_mut().zip(&indices) {
            *sum = indices.as_ref().map(|indices| self.sum(indices));
        }
        sums
    }
}

#[inline(always)]
fn value_of(sum: i32) -> f64 {
    logistic((sum as f32 * STEP).max(LEAST_SUM)).into()
}

impl Evaluator<Bitboard> for Network {
    const FUTILITY: f64 = FUTILITY;
    const SLOWNESS: u64 = 8;

    fn score(&self, board: &Bitboard) -> f64 {
        self.value((*board).into())
    }

    #[inline(always)]
    fn expander(&self, _: &Bitboard) -> impl Expander<Bitboard> {
        self
    }
}

impl Expander<Bitboard> for &Network {
    #[inline(always)]
    fn replies(&self, spawned: &Spawned<Bitboard>) -> Replies<Bitboard> {
        let moves = spawned.grid.after_moves();
        let mut replies = Replies { boards: [spawned.grid; 4], scores: [-1.0; 4] };
        for (way, (after, sum)) in moves.into_iter().zip(self.sums(&moves)).enumerate() {
            if let Some((after, sum)) = after.zip(sum) {
                (replies.boards[way], replies.scores[way]) = (after, value_of(sum));
            }
        }
        replies
    }

    #[inline(always)]
    fn best_reply(&self, spawned: &Spawned<Bitboard>) -> (f64, u64) {
        let legal = self.sums(&spawned.grid.after_moves()).into_iter().flatten();
        (legal.clone().max().map_or(0.0, value_of), legal.count() as u64)
    }
}

/// For 4×4 boards that are too heavy for a bitboard.
impl Evaluator<Board> for Network {
    const FUTILITY: f64 = FUTILITY;

    fn score(&self, board: &Board) -> f64 {
        self.value(board.into())
    }
}
