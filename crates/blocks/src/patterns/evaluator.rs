//! A player made ready to play. One table holds the worth of every possible window, so a field
//! costs the same however many patterns there are, and only the windows that a move changes are read.

use tilewright_core::with_best_instructions;

use super::pattern::Window;
use super::player::Player;
use super::windows::{Field, PLACES_ACROSS, Region, Shafts};

const PLACES_UP: usize = 72;
/// The windows that share their upper half.
const LINE: usize = 256;

/// A [`Player`] made ready to play.
pub struct PatternEvaluator {
    worths: Box<[i32; 1 << Window::BITS]>,
    height_weight: i64,
}

/// What a field is worth beside the one before it. Of equal gains, the lower change is the better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evaluation {
    pub gain: i64,
    pub(super) lowness: i64,
}

/// Kept between moves, to save allocating it.
pub struct Scratch {
    regions: Vec<Region>,
    /// The worth of the windows that are left of each place and below it, from some corner on.
    totals: [[i64; PLACES_UP]; PLACES_ACROSS + 1],
    evaluations: Vec<Evaluation>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { regions: Vec::new(), totals: [[0; _]; _], evaluations: Vec::new() }
    }
}

impl PatternEvaluator {
    pub(crate) const BYTES: usize = size_of::<i32>() << Window::BITS;

    /// Builds its table of 256 KiB.
    pub fn new(player: &Player) -> Self {
        let mut images: Vec<_> = (player.patterns())
            .flat_map(|(pattern, weight)| pattern.images().map(move |image| (image, weight)))
            .collect();
        images.sort_unstable();
        let mut worths = Vec::with_capacity(1 << Window::BITS);
        worths.resize(LINE, 0);
        with_best_instructions(
            #[inline(always)]
            || {
                // The table doubles as the patterns reach higher, so a low one is added to few entries.
                for ((cells, filled), weight) in images {
                    while worths.len() <= usize::from(cells) {
                        worths.extend_from_within(..);
                    }
                    add(&mut worths, cells, filled, weight);
                }
            },
        );
        while worths.len() < 1 << Window::BITS {
            worths.extend_from_within(..);
        }
        Self {
            worths: worths.try_into().expect("it was made that long"),
            height_weight: player.height_weight().into(),
        }
    }

    /// The worth of each field that a move can leave.
    pub fn evaluate<'a>(
        &self,
        before: &Field,
        afters: &[Field],
        scratch: &'a mut Scratch,
    ) -> &'a [Evaluation] {
        let Scratch { regions, totals, evaluations } = scratch;
        let worth = |window: Window| i64::from(self.worths[usize::from(window)]);
        with_best_instructions(
            #[inline(always)]
            || {
                regions.clear();
                evaluations.clear();
                for after in afters {
                    regions.push(Region::of_change(before, after));
                }
                let all = regions
                    .iter()
                    .fold(regions.first().cloned().unwrap_or_default(), |all, own| all.joined(own));
                totals[all.across.start][all.up.start..=all.up.end].fill(0);
                totals[all.across.start..=all.across.end]
                    .iter_mut()
                    .for_each(|totals| totals[all.up.start] = 0);
                all.scan(
                    before,
                    #[inline(always)]
                    |x, y, window| {
                        totals[x + 1][y + 1] =
                            totals[x + 1][y] + (totals[x][y + 1] - totals[x][y] + worth(window));
                    },
                );
                let shafts = Shafts::of(before, &all);
                for (after, region @ Region { across, up }) in afters.iter().zip(&*regions) {
                    let [left, right] = [&totals[across.start], &totals[across.end]];
                    let mut gain = right[up.start] - right[up.end] + left[up.end] - left[up.start];
                    shafts.scan(
                        after,
                        region,
                        #[inline(always)]
                        |window| gain += worth(window),
                    );
                    gain += self.height_weight * region.height();
                    evaluations.push(Evaluation { gain, lowness: -region.height() });
                }
            },
        );
        evaluations
    }

    /// The place of the best field, or of the first of the best.
    pub fn choose(&self, before: &Field, afters: &[Field], scratch: &mut Scratch) -> Option<usize> {
        let evaluations = self.evaluate(before, afters, scratch).iter().enumerate();
        evaluations.rev().max_by_key(|&(_, evaluation)| evaluation).map(|(place, _)| place)
    }
}

/// Adds a weight to every window that matches, taking the two halves of a window apart.
#[inline(always)]
fn add(worths: &mut [i32], cells: Window, filled: Window, weight: i32) {
    let ([low_cells, high_cells], [low, high]) = (cells.to_le_bytes(), filled.to_le_bytes());
    let mut line = [0; LINE];
    for (half, worth) in line.iter_mut().enumerate() {
        *worth = if half as u8 & low_cells == low { weight } else { 0 };
    }
    for (half, worths) in worths.as_chunks_mut::<LINE>().0.iter_mut().enumerate() {
        if half as u8 & high_cells == high {
            for (worth, addend) in worths.iter_mut().zip(&line) {
                *worth += addend;
            }
        }
    }
}
