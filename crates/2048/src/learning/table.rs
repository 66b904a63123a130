//! The weights of some tuples, in training. Threads share them without locks: two seldom write one
//! weight at once, and an update lost that way is only noise.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicI16, AtomicU32, Ordering::Relaxed};

use super::huge_array::HugeArray;
use super::prefetch::prefetch;

/// All that training knows of a weight: its value in steps, its errors' sum and their sizes' sum.
pub type State = [f32; 3];

/// `COUNT` is a power of two, so that a mask keeps an index in bounds.
pub struct Table<const COUNT: usize> {
    rounded: HugeArray<AtomicI16>,
    states: HugeArray<[AtomicU32; 3]>,
}

impl<const COUNT: usize> Table<COUNT> {
    pub fn zeroed() -> Self {
        Self { rounded: HugeArray::zeroed(COUNT), states: HugeArray::zeroed(COUNT) }
    }

    pub fn shared(&mut self) -> Shared<'_, COUNT> {
        let whole = "the arrays were made this long";
        Shared {
            rounded: (&*self.rounded.as_mut_slice()).try_into().expect(whole),
            states: (&*self.states.as_mut_slice()).try_into().expect(whole),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Shared<'a, const COUNT: usize> {
    /// The values in whole steps. Play reads only these, which take a sixth of the cache.
    rounded: &'a [AtomicI16; COUNT],
    states: &'a [[AtomicU32; 3]; COUNT],
}

/// Adding 1.5 × 2^23 leaves the nearest whole number in the low bits, without a library call.
#[inline(always)]
fn nearest(steps: f32) -> i16 {
    (steps.clamp(i16::MIN.into(), i16::MAX.into()) + 12_582_912.0).to_bits() as i16
}

impl<const COUNT: usize> Shared<'_, COUNT> {
    #[inline(always)]
    pub fn state(self, place: usize) -> State {
        let [value, net, gross] = &self.states[place % COUNT];
        let get = |number: &AtomicU32| f32::from_bits(number.load(Relaxed));
        [get(value), get(net), get(gross)]
    }

    #[inline(always)]
    pub fn set_state(self, place: usize, state: State) {
        for (number, new) in self.states[place % COUNT].iter().zip(state) {
            number.store(new.to_bits(), Relaxed);
        }
        let (rounded, unread) = (&self.rounded[place % COUNT], AtomicI16::new(0));
        let (old, new) = (rounded.load(Relaxed), nearest(state[0]));
        // Most updates are far below a step. Storing those would take the line from other cores.
        select_unpredictable(old != new, rounded, &unread).store(new, Relaxed);
    }

    #[inline(always)]
    pub fn prepare_to_sum(self, places: &[u32]) {
        places.iter().for_each(|&place| prefetch(self.rounded, place));
    }

    #[inline(always)]
    pub fn sum(self, places: &[u32]) -> i32 {
        let rounded = |&place: &u32| i32::from(self.rounded[place as usize % COUNT].load(Relaxed));
        places.iter().map(rounded).sum()
    }

    #[inline(always)]
    pub fn prepare_to_learn(self, places: &[u32]) {
        for &place in places {
            prefetch(self.rounded, place);
            prefetch(self.states, place);
        }
    }

    /// Moves each weight by up to `rate` steps for an error of 1.
    /// A weight learns as fast as its errors have agreed in sign (temporal coherence).
    #[inline(always)]
    pub fn learn(self, places: &[u32], error: f32, rate: f32) {
        for &place in places {
            let [value, net, gross] = self.state(place as usize);
            let (net, gross) = (net + error, gross + error.abs());
            // A race can leave the net above the gross, and an error of 0 can leave both at 0.
            let scale = if gross > net.abs() { gross } else { net.abs() } + f32::MIN_POSITIVE;
            self.set_state(place as usize, [value + rate * error * net.abs() / scale, net, gross]);
        }
    }
}
