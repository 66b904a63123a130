//! A player made ready to play. One table holds the worth of every possible window, so a field
//! costs the same however many patterns there are, and only the windows that a move changes are read.

use tilewright_core::with_best_instructions;

use super::pattern::Window;
use super::player::Player;
use super::windows::{Field, PLACES_ACROSS, Region};

const PLACES_UP: usize = 72;

/// A [`Player`] made ready to play.
pub struct PatternEvaluator {
    worths: Box<[i32; 1 << Window::BITS]>,
}

/// What a field is worth beside the one before it. Of equal gains, the lower change is the better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evaluation {
    pub gain: i64,
    lowness: i64,
}

/// Kept between moves, to save allocating it.
pub struct Scratch {
    regions: Vec<Region>,
    /// For each place across, the worth of the windows below each place up.
    totals: [[i64; PLACES_UP]; PLACES_ACROSS],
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
        let mut worths = vec![0; 1 << Window::BITS];
        with_best_instructions(
            #[inline(always)]
            || {
                for (pattern, weight) in player.patterns() {
                    for (cells, filled) in pattern.images() {
                        add(&mut worths, cells, filled, weight);
                    }
                }
            },
        );
        Self { worths: worths.try_into().expect("it was made that long") }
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
                let mut all = Region::default();
                for after in afters {
                    let region = Region::of_change(before, after);
                    all.across.end = all.across.end.max(region.across.end);
                    all.up.end = all.up.end.max(region.up.end);
                    regions.push(region);
                }
                all.scan(before, |x, y, window| totals[x][y + 1] = totals[x][y] + worth(window));
                for (after, region @ Region { across, up }) in afters.iter().zip(&*regions) {
                    let mut gain = 0;
                    region.scan(after, |_, _, window| gain += worth(window));
                    for totals in &totals[across.clone()] {
                        gain -= totals[up.end] - totals[up.start];
                    }
                    evaluations.push(Evaluation { gain, lowness: -((up.start + up.end) as i64) });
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
    let mut line = [0; 256];
    for (half, worth) in line.iter_mut().enumerate() {
        *worth = if half as u8 & low_cells == low { weight } else { 0 };
    }
    for (half, worths) in worths.as_chunks_mut::<256>().0.iter_mut().enumerate() {
        if half as u8 & high_cells == high {
            for (worth, addend) in worths.iter_mut().zip(&line) {
                *worth += addend;
            }
        }
    }
}
