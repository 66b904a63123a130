/// Turns a sum of weights into a value between 0 and 1.
#[inline(always)]
pub fn logistic(sum: f32) -> f32 {
    1.0 / (1.0 + (-sum).exp())
}
