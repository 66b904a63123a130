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
        [0.002953, 0.004984, 0.018094, 0.168603, 0.304960, 1.150471],
        [0.015607, 0.046826, 0.095205, 0.060730, 0.308138, 0.185552],
        [0.156639, 0.879709, 0.364661, 0.566626, 0.986700, 0.411301],
        [0.370704, 0.215833, 1.029721, 1.704179, 0.494042, 0.998699],
        [0.004982, 0.009917, 0.086572, 0.096749, 0.247920, 0.550474],
        [0.048480, 0.087049, 0.163473, 0.320699, 0.392240, 0.821194],
    ],
    passed_over: [
        [0.002947, 0.004651, 0.013051, 0.024054, 0.113066, 0.134892],
        [0.018564, 0.045962, 0.097839, 0.094325, 0.117167, 0.326814],
        [0.253620, 0.510752, 0.526508, 0.415598, 0.299257, 0.607237],
        [0.623176, 0.409219, 0.570118, 0.518878, 0.460603, 1.188842],
        [0.004991, 0.009893, 0.079184, 0.071950, 0.099579, 0.525012],
        [0.045975, 0.066703, 0.076715, 0.134120, 0.167710, 0.203779],
    ],
    this_stage: [
        0.000020, 0.000020, 0.000096, 0.000419, 0.002446, 0.030218, 0.698519, 3.000000, 6.000000,
    ],
    later_stages: [
        0.000020, 0.000020, 0.000074, 0.000303, 0.003989, 0.009794, 0.172257, 1.916225, 6.000000,
    ],
    after_book: [0.002212, 0.003838, 0.011402, 0.033308],
    danger: 0.304295,
};
