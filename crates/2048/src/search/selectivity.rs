//! What a selective search may leave out. Only a bot knows what a difference in its values means.

/// Each rule is given the value of the best move so far.
pub struct Selectivity {
    /// A move that scores less than this is passed over. Never negative, nor more than the best.
    pub least_promising: Option<fn(f64) -> f64>,
    /// The same for the moves that were asked about, judged by their last searched values.
    pub least_promising_at_root: fn(f64) -> f64,
    /// The share of a `nodes` budget that the board deserves, at most 1.
    pub share_of_nodes: fn(f64) -> f64,
}

impl Selectivity {
    /// Every move is searched, and every board gets the whole budget.
    pub const NONE: Self =
        Self { least_promising: None, least_promising_at_root: |_| 0.0, share_of_nodes: |_| 1.0 };
}
