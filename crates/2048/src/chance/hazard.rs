//! The terms of a hazard on 4×4, and their fitted weights. A chance is e to the power of minus its hazard.

/// Where the pieces of a curve begin, in the hazard that a move's value stands for.
pub const KNOTS: [f64; 6] = [0.0, 0.02, 0.1, 0.3, 0.7, 1.5];
/// With more large tiles than this, no game goes on.
pub const MOST_LARGE_TILES: usize = 8;

/// The kinds of position in which a value means something different.
#[derive(Clone, Copy, Debug)]
pub enum Phase {
    /// Up to one large tile.
    Early,
    /// Two or three.
    Middle,
    /// Four or more.
    Late,
    InBook,
    /// The tiles all but add up to the target, so only the next few dozen moves matter.
    NearTarget,
    /// An early or middle one whose move may lose at once. Less of its risk is then a matter of formation.
    InDanger,
}

/// Either how much of each risk lies ahead, or what one unit of it costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// By [`Phase`], the pieces of a rising curve.
    pub value: [[f64; KNOTS.len()]; 6],
    /// By the count of large tiles, the rest of the stage in hand.
    pub this_stage: [f64; MOST_LARGE_TILES + 1],
    /// By the count of large tiles, the whole stages between that one and the target.
    pub later_stages: [f64; MOST_LARGE_TILES + 1],
    /// By the book's goal from 128 up, the rest of the stage once that is met.
    pub after_book: [f64; 4],
}

impl Terms {
    pub(super) fn each(&self) -> impl Iterator<Item = &f64> {
        let stages = self.this_stage.iter().chain(&self.later_stages);
        self.value.as_flattened().iter().chain(stages).chain(&self.after_book)
    }

    pub(super) fn hazard(&self, weights: &Self) -> f64 {
        self.each().zip(weights.each()).map(|(amount, weight)| amount * weight).sum()
    }
}

/// As `tilewright tune chances` prints them. They belong to the built-in model and the default budget.
pub const WEIGHTS: Terms = Terms {
    value: [
        [0.002984, 0.004956, 0.018534, 0.094415, 0.135298, 0.235393],
        [0.018697, 0.048556, 0.121250, 0.113662, 0.199349, 0.242349],
        [0.257619, 0.569854, 0.569914, 0.637967, 0.780428, 0.510917],
        [0.640877, 0.444851, 0.802710, 1.135479, 0.862828, 0.959991],
        [0.004994, 0.009958, 0.091470, 0.108477, 0.158910, 0.475869],
        [0.049042, 0.090734, 0.161167, 0.256900, 0.221448, 0.370574],
    ],
    this_stage: [
        0.000020, 0.000020, 0.000099, 0.000478, 0.003490, 0.023080, 0.562837, 3.000000, 6.000000,
    ],
    later_stages: [
        0.000020, 0.000020, 0.000093, 0.000439, 0.004292, 0.010618, 0.153591, 2.070192, 6.000000,
    ],
    after_book: [0.003831, 0.004612, 0.017151, 0.040219],
};
