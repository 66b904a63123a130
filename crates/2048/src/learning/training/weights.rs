//! A network in training. Threads share its weights without locks: two seldom write one weight at
//! once, and an update lost that way is only noise.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicI16, AtomicU32, Ordering::Relaxed};

use crate::learning::huge_array::HugeArray;
use crate::learning::logistic::STEP;
use crate::learning::oriented::{BIAS, Indices, LONG_GROUPS, Layout, WEIGHTS};
use crate::learning::prefetch::prefetch;
use crate::shape::Shape;

/// All that training knows of a weight: its value in steps, its errors' sum and their sizes' sum.
pub type State = [f32; 3];

/// How far an error of 1 moves each fully coherent weight.
#[derive(Clone, Copy)]
pub struct Rates {
    pub long: f32,
    pub short: f32,
}

pub struct Tables {
    layout: Layout,
    rounded: HugeArray<AtomicI16>,
    states: HugeArray<[AtomicU32; 3]>,
}

impl Tables {
    pub fn zeroed(shape: Shape) -> Self {
        let (rounded, states) = (HugeArray::zeroed(WEIGHTS), HugeArray::zeroed(WEIGHTS));
        Self { layout: Layout::new(shape), rounded, states }
    }

    pub fn weights(&mut self) -> Weights<'_> {
        let whole = "the arrays were made this long";
        Weights {
            layout: &self.layout,
            rounded: (&*self.rounded.as_mut_slice()).try_into().expect(whole),
            states: (&*self.states.as_mut_slice()).try_into().expect(whole),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Weights<'a> {
    pub layout: &'a Layout,
    /// The values in whole steps. Play reads only these, which take a sixth of the cache.
    rounded: &'a [AtomicI16; WEIGHTS],
    states: &'a [[AtomicU32; 3]; WEIGHTS],
}

/// Adding 1.5 × 2^23 leaves the nearest whole number in the low bits, without a library call.
#[inline(always)]
fn nearest(steps: f32) -> i16 {
    (steps.clamp(i16::MIN.into(), i16::MAX.into()) + 12_582_912.0).to_bits() as i16
}

impl Weights<'_> {
    #[inline(always)]
    pub fn state(self, index: usize) -> State {
        let [value, net, gross] = &self.states[index % WEIGHTS];
        let get = |number: &AtomicU32| f32::from_bits(number.load(Relaxed));
        [get(value), get(net), get(gross)]
    }

    #[inline(always)]
    pub fn set_state(self, index: usize, state: State) {
        for (number, new) in self.states[index % WEIGHTS].iter().zip(state) {
            number.store(new.to_bits(), Relaxed);
        }
        let (rounded, unread) = (&self.rounded[index % WEIGHTS], AtomicI16::new(0));
        let (old, new) = (rounded.load(Relaxed), nearest(state[0]));
        // Most updates are far below a step. Storing those would take the line from other cores.
        select_unpredictable(old != new, rounded, &unread).store(new, Relaxed);
    }

    /// The short tuples' weights are few, and stay in the cache.
    #[inline(always)]
    pub fn prepare_to_sum(self, indices: &Indices) {
        let long = indices[..LONG_GROUPS].as_flattened();
        long.iter().for_each(|&index| prefetch(self.rounded, index));
    }

    #[inline(always)]
    pub fn sum(self, indices: &Indices) -> i32 {
        let weight = |&index: &u32| i32::from(self.rounded[index as usize % WEIGHTS].load(Relaxed));
        BIAS + indices.as_flattened().iter().map(weight).sum::<i32>()
    }

    #[inline(always)]
    pub fn prepare_to_learn(self, indices: &Indices) {
        self.prepare_to_sum(indices);
        indices.as_flattened().iter().for_each(|&index| prefetch(self.states, index));
    }

    /// A weight learns as fast as its errors have agreed in sign (temporal coherence).
    #[inline(always)]
    pub fn learn(self, indices: &Indices, error: f32, rates: Rates) {
        let (long, short) = indices.split_at(LONG_GROUPS);
        for (groups, rate) in [(long, rates.long / STEP), (short, rates.short / STEP)] {
            for &index in groups.as_flattened() {
                let [value, net, gross] = self.state(index as usize);
                let (net, gross) = (net + error, gross + error.abs());
                // A race can leave the net above the gross, and an error of 0 can leave both at 0.
                let scale = if gross > net.abs() { gross } else { net.abs() } + f32::MIN_POSITIVE;
                let value = value + rate * error * net.abs() / scale;
                self.set_state(index as usize, [value, net, gross]);
            }
        }
    }
}
