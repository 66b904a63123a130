//! The weights in training, shared by all threads without locks. Two threads seldom write one
//! weight at once, and an update lost that way is only noise.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::logistic;
use super::prefetch::prefetch;
use super::tuples::{ALL_WEIGHTS, AllIndices, LONG_TUPLES, LONG_WEIGHTS, SYMMETRIES};

/// How far one update moves a board's sum, for an error of 1 and fully coherent weights.
const RATE: f32 = 4.0;
/// Training keeps three numbers for each weight: itself, its errors' sum and their sizes' sum.
pub const NUMBERS: usize = 3 * ALL_WEIGHTS;

#[derive(Clone, Copy)]
pub struct Weights<'a> {
    values: &'a [AtomicU32; ALL_WEIGHTS],
    /// Apart from the values, which play reads several times as often.
    coherence: &'a [[AtomicU32; 2]; ALL_WEIGHTS],
}

#[inline(always)]
fn get(number: &AtomicU32) -> f32 {
    f32::from_bits(number.load(Relaxed))
}

#[inline(always)]
fn set(number: &AtomicU32, value: f32) {
    number.store(value.to_bits(), Relaxed);
}

impl<'a> Weights<'a> {
    pub fn new(numbers: &'a [AtomicU32]) -> Self {
        let (values, coherence) =
            numbers.split_first_chunk().expect("there are three numbers a weight");
        Self {
            values,
            coherence: coherence
                .as_chunks()
                .0
                .try_into()
                .expect("there are three numbers a weight"),
        }
    }

    pub fn value(self, index: usize) -> f32 {
        get(&self.values[index])
    }

    pub fn set_value(self, index: usize, value: f32) {
        set(&self.values[index], value);
    }

    /// Readies the cache for [`Self::sum`]. The short tuples' weights are few, and stay near.
    #[inline(always)]
    pub fn prepare_to_sum(self, indices: &AllIndices) {
        for &index in indices[..LONG_TUPLES].as_flattened() {
            prefetch(&self.values[index as usize % LONG_WEIGHTS]);
        }
    }

    #[inline(always)]
    pub fn sum(self, indices: &AllIndices) -> f32 {
        let mut sums = [0.0; SYMMETRIES];
        for tuple in indices {
            for (sum, &index) in sums.iter_mut().zip(tuple) {
                *sum += get(&self.values[index as usize]);
            }
        }
        sums.iter().sum()
    }

    /// Moves a board's value towards `target`, and gives its new value. Each weight learns as
    /// fast as its past errors have agreed in sign (temporal coherence). Meanwhile the cache is
    /// readied for the `upcoming` board.
    #[inline(always)]
    pub fn learn(self, indices: &AllIndices, target: f32, upcoming: &AllIndices) -> f32 {
        let mut sum = self.sum(indices);
        let error = target - logistic(sum);
        let indices = indices.as_flattened();
        let full_step = RATE * error / indices.len() as f32;
        for (&index, &later) in indices.iter().zip(upcoming.as_flattened()) {
            prefetch(&self.values[later as usize]);
            prefetch(&self.coherence[later as usize]);
            let (value, [errors, sizes]) =
                (&self.values[index as usize], &self.coherence[index as usize]);
            let (net, gross) = (get(errors) + error, get(sizes) + error.abs());
            // A race can leave the net above the gross, and an error of 0 can leave both at 0.
            let step = full_step * net.abs() / gross.max(net.abs()).max(f32::MIN_POSITIVE);
            set(value, get(value) + step);
            set(errors, net);
            set(sizes, gross);
            sum += step;
        }
        logistic(sum)
    }
}
