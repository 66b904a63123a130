//! Where the learned bot spends a budget. Its values are chances of survival, so what a mistake
//! can cost is about the risk that is left: one less the value.

use crate::search::Selectivity;

/// Margins in the logit of a value. At 0.1 good moves are lost, and the same budget plays worse.
const MARGIN: f64 = 0.3;
const MARGIN_AT_ROOT: f64 = 0.6;
const MARGIN_BESIDE_BOOK: f64 = 0.1;
/// Boards at this risk or more get the whole budget, and safer ones less in proportion.
const FULL_RISK: f64 = 0.1;
const MIN_SHARE: f64 = 1.0 / 64.0;

pub const BY_RISK: Selectivity = Selectivity {
    least_promising: Some(|best| lowered(best, MARGIN)),
    least_promising_at_root: least_searched,
    share_of_nodes: |best| ((1.0 - best) / FULL_RISK).clamp(MIN_SHARE, 1.0),
};

/// The book's values are exact, so a move outside it must come closer to be worth a search.
pub const BESIDE_BOOK: Selectivity =
    Selectivity { least_promising_at_root: |best| lowered(best, MARGIN_BESIDE_BOOK), ..BY_RISK };

/// Outside the book, a move that was asked about and is worth less than this is searched no deeper.
pub fn least_searched(best: f64) -> f64 {
    lowered(best, MARGIN_AT_ROOT)
}

/// To first order, the value whose logit is `margin` less.
#[inline(always)]
fn lowered(value: f64, margin: f64) -> f64 {
    value - margin * value * (1.0 - value)
}
