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
        [0.002977, 0.004987, 0.018856, 0.153235, 0.277690, 0.536801],
        [0.017595, 0.048615, 0.117686, 0.094498, 0.282496, 0.279297],
        [0.220937, 0.729912, 0.565063, 0.651484, 0.958877, 0.363341],
        [0.512912, 0.316836, 0.871816, 1.729539, 0.637192, 0.879880],
        [0.004992, 0.009971, 0.095648, 0.119373, 0.246004, 0.497976],
        [0.049195, 0.093674, 0.193902, 0.466051, 0.380656, 0.592732],
    ],
    passed_over: [
        [0.002973, 0.004859, 0.016297, 0.045496, 0.087000, 0.179805],
        [0.018658, 0.047716, 0.111896, 0.103339, 0.160404, 0.232167],
        [0.258645, 0.590579, 0.629262, 0.665382, 0.546337, 0.648393],
        [0.612756, 0.393672, 0.505395, 0.510098, 0.610023, 0.979447],
        [0.004991, 0.009909, 0.082086, 0.081166, 0.102459, 0.500547],
        [0.047966, 0.080625, 0.117313, 0.169246, 0.177958, 0.310706],
    ],
    this_stage: [
        0.000020, 0.000020, 0.000098, 0.000457, 0.003099, 0.025979, 0.597366, 3.000000, 6.000000,
    ],
    later_stages: [
        0.000020, 0.000020, 0.000087, 0.000390, 0.004331, 0.011061, 0.151354, 2.076802, 6.000000,
    ],
    after_book: [0.003114, 0.004296, 0.015278, 0.037133],
};
