/// What a weight of 1 stands for. Coarser rounding hurts more than pruning does.
pub const STEP: f32 = 1.0 / 4096.0;
/// Keeps the worst live board above a dead one, where the logistic would round to 0.
const MIN_LOGIT: f32 = -80.0;

/// Turns a sum of weights into a value between 0 and 1.
#[inline(always)]
pub fn logistic(sum: i32) -> f32 {
    1.0 / (1.0 + (-(sum as f32 * STEP).max(MIN_LOGIT)).exp())
}
