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
}

/// Either how much of each risk lies ahead, or what one unit of it costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// By [`Phase`], the pieces of a rising curve.
    pub value: [[f64; KNOTS.len()]; 5],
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
        [0.003, 0.005, 0.02, 0.12, 0.2, 0.3],
        [0.02, 0.05, 0.15, 0.2, 0.25, 0.3],
        [0.3, 0.4, 0.4, 0.4, 0.5, 0.6],
        [0.5, 0.6, 0.8, 1.0, 1.0, 1.0],
        [0.005, 0.01, 0.1, 0.15, 0.2, 0.4],
    ],
    this_stage: [0.00002, 0.00002, 0.0001, 0.0005, 0.004, 0.02, 0.5, 3.0, 6.0],
    later_stages: [0.00002, 0.00002, 0.0001, 0.0005, 0.004, 0.01, 0.18, 2.0, 6.0],
    after_book: [0.005, 0.005, 0.02, 0.04],
};
