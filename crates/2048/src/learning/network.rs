//! A model unpacked for play: 128 MiB of 16-bit weights, and 32 lookups a board.

use std::hint::select_unpredictable;
use std::io::Read;
use std::sync::{Arc, LazyLock};

use tilewright_core::{Invalid, NodeLimiter, SearchStats, Stopped};

use super::huge_array::HugeArray;
use super::locate::locate_long;
use super::logistic::logistic;
use super::model::{STEP, Unpacked};
use super::pipeline::pipeline;
use super::prefetch::prefetch;
use super::selectivity;
use super::slides::Slides;
use super::tuples::{
    LONG_SIZE, LONG_WEIGHTS, LongIndices, SHORT_SIZE, SHORT_TUPLES, long_indices, relocated,
};
use crate::Board;
use crate::bitboard::Bitboard;
use crate::search::{Evaluator, Expander, Grid, Odds, Replies, Selectivity, Spawned};

/// Keeps the worst live board above a dead one, where the logistic would round to 0.
const MIN_SUM: f32 = -80.0;
const MAX_SPAWNS: usize = 2 * 16;

/// A trained n-tuple network, ready to play. It takes 128 MiB.
pub struct Network(HugeArray<i16>);

impl Network {
    pub(crate) const BYTES: usize = Unpacked::BYTES;

    /// The one that comes with the binary, unpacked on first use.
    pub(crate) fn built_in() -> Arc<Self> {
        static FILE: &[u8] = include_bytes!("../../assets/network.bin");
        static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Network::read(FILE, usize::MAX).expect("the built-in model is whole").into()
        });
        NETWORK.clone()
    }

    /// Unpacks a model, and folds the short tuples into the long ones.
    pub fn read(file: impl Read, max_bytes: usize) -> Result<Self, Invalid> {
        let Unpacked { mut long, short } = Unpacked::read(file, max_bytes)?;
        let weights = long.as_mut_slice();
        for (tuple, table) in SHORT_TUPLES.into_iter().zip(short.as_chunks::<SHORT_SIZE>().0) {
            for (place, weight) in (0..).zip(&mut weights[tuple.host * LONG_SIZE..][..LONG_SIZE]) {
                *weight = weight.saturating_add(table[tuple.within(relocated(place)) as usize]);
            }
        }
        Ok(Self(long))
    }

    #[inline(always)]
    fn weights(&self) -> &[i16; LONG_WEIGHTS] {
        self.0.as_slice().try_into().expect("the array was made this long")
    }

    /// Tells `each` the number and the sum of every board, in order. The more, the quicker each is.
    #[inline(always)]
    fn sums(&self, boards: &[Bitboard], mut each: impl FnMut(usize, i32)) {
        let weights = self.weights();
        pipeline(
            boards.len(),
            #[inline(always)]
            |number, indices: &mut LongIndices| locate_long(boards[number], indices),
            #[inline(always)]
            |number, indices| each(number, sum(weights, indices)),
        );
    }

    /// Readies the cache for [`Self::best_of`], for up to four boards.
    #[inline(always)]
    pub(super) fn start_lookups(&self, boards: &[Bitboard]) -> [LongIndices; 4] {
        let mut lookups = [LongIndices::default(); 4];
        for (&board, indices) in boards.iter().zip(&mut lookups) {
            locate_long(board, indices);
            indices.as_flattened().iter().for_each(|&index| prefetch(self.weights(), index));
        }
        lookups
    }

    /// The place of the first board with the best value.
    #[inline(always)]
    pub(super) fn best_of(&self, lookups: &[LongIndices]) -> Option<usize> {
        let values = lookups.iter().map(|indices| value_of(sum(self.weights(), indices)));
        let higher = |best: (usize, f64), next: (usize, f64)| {
            select_unpredictable(next.1 > best.1, next, best)
        };
        values.enumerate().reduce(higher).map(|(place, _)| place)
    }
}

#[inline(always)]
fn sum(weights: &[i16; LONG_WEIGHTS], indices: &LongIndices) -> i32 {
    indices
        .as_flattened()
        .iter()
        .map(|&index| i32::from(weights[index as usize % LONG_WEIGHTS]))
        .sum()
}

#[inline(always)]
fn value_of(sum: i32) -> f64 {
    logistic((sum as f32 * STEP).max(MIN_SUM)).into()
}

impl Evaluator<Bitboard> for Network {
    const SELECTIVITY: Selectivity = selectivity::BY_RISK;
    const SLOWNESS: u64 = 6;

    fn score(&self, board: &Bitboard) -> f64 {
        let mut indices = LongIndices::default();
        locate_long(*board, &mut indices);
        value_of(sum(self.weights(), &indices))
    }

    #[inline(always)]
    fn expander(&self, _: &Bitboard) -> impl Expander<Bitboard> {
        self
    }

    /// Scores all the replies as one batch.
    #[inline(never)]
    fn last_ply(
        &self,
        after: &Bitboard,
        odds: Odds,
        limiter: &mut NodeLimiter,
    ) -> Result<f64, Stopped> {
        limiter.check()?;
        let mut slides = Slides::<{ 4 * MAX_SPAWNS }>::new();
        let mut spawns = 0;
        for [two, four] in after.after_spawns() {
            slides.add(two.grid, spawns);
            slides.add(four.grid, spawns + 1);
            spawns += 2;
        }
        let mut best = [i32::MIN; MAX_SPAWNS];
        self.sums(
            slides.boards(),
            #[inline(always)]
            |number, sum| {
                let best = &mut best[slides.owner(number)];
                *best = sum.max(*best);
            },
        );
        limiter.stats +=
            SearchStats { nodes: slides.boards().len() as u64, expanded: spawns as u64 };
        let value = |sum| if sum == i32::MIN { 0.0 } else { value_of(sum) };
        let cells = best[..spawns].as_chunks().0;
        let sum = cells
            .iter()
            .fold(0.0, |sum, &[two, four]| sum + (odds[0] * value(two) + odds[1] * value(four)));
        Ok(sum / cells.len() as f64)
    }
}

impl Expander<Bitboard> for &Network {
    #[inline(always)]
    fn replies(&self, spawned: &Spawned<Bitboard>) -> Replies<Bitboard> {
        let mut slides = Slides::<4>::new();
        slides.add(spawned.grid, 0);
        let mut replies = Replies { boards: [spawned.grid; 4], scores: [-1.0; 4] };
        self.sums(
            slides.boards(),
            #[inline(always)]
            |number, sum| {
                let way = slides.way(number);
                (replies.boards[way], replies.scores[way]) =
                    (slides.boards()[number], value_of(sum));
            },
        );
        replies
    }
}

/// For 4×4 boards that are too heavy for a bitboard.
impl Evaluator<Board> for Network {
    const SELECTIVITY: Selectivity = selectivity::BY_RISK;

    fn score(&self, board: &Board) -> f64 {
        value_of(sum(self.weights(), &long_indices(board.into())))
    }
}
