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
    /// The risk of the next few moves, which is a sign of more just beyond them.
    pub danger: f64,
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
            .chain([&self.danger])
    }

    pub(super) fn hazard(&self, weights: &Self) -> f64 {
        self.each().zip(weights.each()).map(|(amount, weight)| amount * weight).sum()
    }
}

/// As `tilewright tune chances` prints them. They belong to the built-in model and the default budget.
pub const WEIGHTS: Terms = Terms {
    searched: [
        [0.002936, 0.004960, 0.017566, 0.165248, 0.259381, 0.945615],
        [0.014787, 0.044802, 0.085422, 0.051460, 0.296544, 0.188702],
        [0.136773, 0.908016, 0.304564, 0.451968, 0.641776, 0.763772],
        [0.328772, 0.191854, 1.032956, 1.608841, 0.550106, 0.998651],
        [0.004975, 0.009861, 0.080035, 0.081871, 0.203994, 0.532983],
        [0.048132, 0.085150, 0.174312, 0.306267, 0.291516, 0.732779],
    ],
    passed_over: [
        [0.002929, 0.004523, 0.011520, 0.018675, 0.123453, 0.126915],
        [0.018543, 0.045811, 0.101781, 0.100516, 0.104439, 0.314055],
        [0.254573, 0.532763, 0.665716, 0.478194, 0.405232, 0.686298],
        [0.680431, 0.465524, 0.735143, 0.671390, 0.490334, 1.603206],
        [0.004989, 0.009857, 0.075118, 0.067554, 0.083438, 0.588179],
        [0.044152, 0.057092, 0.061432, 0.136823, 0.184465, 0.242183],
    ],
    this_stage: [
        0.000020, 0.000020, 0.000095, 0.000401, 0.002207, 0.032876, 1.179223, 3.000000, 6.000000,
    ],
    later_stages: [
        0.000020, 0.000020, 0.000069, 0.000274, 0.003941, 0.009281, 0.178152, 1.895902, 6.000000,
    ],
    after_book: [0.001930, 0.003674, 0.010475, 0.031497],
    danger: 0.195152,
};
