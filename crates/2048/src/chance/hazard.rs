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
    /// By phase, the pieces of a rising curve, for a move that the search followed to its full depth.
    pub searched: [[f64; KNOTS.len()]; 6],
    /// The same for one that it soon gave up, whose value is that of a weaker player still.
    pub passed_over: [[f64; KNOTS.len()]; 6],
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
        self.searched
            .iter()
            .chain(&self.passed_over)
            .flatten()
            .chain(stages)
            .chain(&self.after_book)
    }

    pub(super) fn hazard(&self, weights: &Self) -> f64 {
        self.each().zip(weights.each()).map(|(amount, weight)| amount * weight).sum()
    }
}

/// As `tilewright tune chances` prints them. They belong to the built-in model and the default budget.
pub const WEIGHTS: Terms = Terms {
    searched: [
        [0.002966, 0.004991, 0.018496, 0.165062, 0.314490, 0.917108],
        [0.016529, 0.047571, 0.103660, 0.072933, 0.291696, 0.217294],
        [0.182376, 0.790903, 0.437479, 0.589658, 0.980470, 0.395401],
        [0.430761, 0.257223, 0.970863, 1.676080, 0.536203, 0.970039],
        [0.004987, 0.009950, 0.092119, 0.109676, 0.256281, 0.552891],
        [0.048923, 0.091284, 0.185058, 0.400584, 0.400187, 0.795503],
    ],
    passed_over: [
        [0.002960, 0.004754, 0.014522, 0.031734, 0.103178, 0.147714],
        [0.018603, 0.046631, 0.102060, 0.094542, 0.127452, 0.305751],
        [0.255495, 0.536758, 0.544102, 0.469733, 0.348150, 0.581291],
        [0.618006, 0.401436, 0.536435, 0.510609, 0.514728, 1.096292],
        [0.004992, 0.009916, 0.083187, 0.080030, 0.108474, 0.542592],
        [0.047252, 0.075654, 0.099817, 0.176407, 0.183554, 0.221246],
    ],
    this_stage: [
        0.000020, 0.000020, 0.000097, 0.000437, 0.002727, 0.028256, 0.650804, 3.000000, 6.000000,
    ],
    later_stages: [
        0.000020, 0.000020, 0.000080, 0.000339, 0.003924, 0.010112, 0.170608, 1.921872, 6.000000,
    ],
    after_book: [0.002588, 0.004057, 0.013071, 0.035034],
};
