//! A whole network in training: the long tuples' weights and the short ones'.

use super::model::STEP;
use super::table::{Shared, State, Table};
use super::tuples::{AllIndices, LONG_TUPLES, LONG_WEIGHTS, SHORT_WEIGHTS};

const SHORT_ROOM: usize = SHORT_WEIGHTS.next_power_of_two();

/// How far an error of 1 moves each fully coherent weight.
#[derive(Clone, Copy)]
pub struct Rates {
    pub long: f32,
    pub short: f32,
}

pub struct Tables {
    long: Table<LONG_WEIGHTS>,
    short: Table<SHORT_ROOM>,
}

impl Tables {
    pub fn zeroed() -> Self {
        Self { long: Table::zeroed(), short: Table::zeroed() }
    }

    pub fn weights(&mut self) -> Weights<'_> {
        Weights { long: self.long.shared(), short: self.short.shared() }
    }
}

#[derive(Clone, Copy)]
pub struct Weights<'a> {
    long: Shared<'a, LONG_WEIGHTS>,
    short: Shared<'a, SHORT_ROOM>,
}

#[inline(always)]
fn long_and_short(indices: &AllIndices) -> (&[u32], &[u32]) {
    (indices[..LONG_TUPLES].as_flattened(), indices[LONG_TUPLES..].as_flattened())
}

impl Weights<'_> {
    /// The short tuples' places follow the long ones'.
    pub fn state(self, place: usize) -> State {
        match place.checked_sub(LONG_WEIGHTS) {
            Some(place) => self.short.state(place),
            None => self.long.state(place),
        }
    }

    pub fn set_state(self, place: usize, state: State) {
        match place.checked_sub(LONG_WEIGHTS) {
            Some(place) => self.short.set_state(place, state),
            None => self.long.set_state(place, state),
        }
    }

    /// The short tuples' weights are few, and stay in the cache.
    #[inline(always)]
    pub fn prepare_to_sum(self, indices: &AllIndices) {
        self.long.prepare_to_sum(long_and_short(indices).0);
    }

    #[inline(always)]
    pub fn sum(self, indices: &AllIndices) -> f32 {
        let (long, short) = long_and_short(indices);
        (self.long.sum(long) + self.short.sum(short)) as f32 * STEP
    }

    #[inline(always)]
    pub fn prepare_to_learn(self, indices: &AllIndices) {
        let (long, short) = long_and_short(indices);
        self.long.prepare_to_learn(long);
        self.short.prepare_to_learn(short);
    }

    #[inline(always)]
    pub fn learn(self, indices: &AllIndices, error: f32, rates: Rates) {
        let (long, short) = long_and_short(indices);
        self.long.learn(long, error, rates.long / STEP);
        self.short.learn(short, error, rates.short / STEP);
    }
}
