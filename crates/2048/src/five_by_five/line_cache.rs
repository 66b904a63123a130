//! Remembers a function of a line of five cells. There are too many such lines for a table of them
//! all, but a search meets only a few thousand.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Five exponents, a byte each, the first in the lowest.
pub type Line = u64;

/// No exponent reaches 64, so the last byte has two bits to spare.
const LINE_BITS: u32 = 38;
const VALUE_BITS: u32 = 40;
const INDEX_BITS: u32 = 15;

/// Threads share it without locks, since a slot has its tag and its value in one word.
pub struct LineCache(Box<[AtomicU64; 1 << INDEX_BITS]>);

impl LineCache {
    pub fn new() -> Self {
        let slots: Box<[_]> = (0..1 << INDEX_BITS).map(|_| AtomicU64::new(0)).collect();
        Self(slots.try_into().expect("there is one slot for each index"))
    }

    /// `compute` must always be the same function, with values of at most 40 bits.
    #[inline(always)]
    pub fn get(&self, line: Line, compute: impl FnOnce(Line) -> u64) -> u64 {
        // An odd factor loses nothing, so the index and the tag together tell all lines apart.
        let mixed = line.wrapping_mul(0x27_8dde_6e5f << (u64::BITS - LINE_BITS));
        let slot = &self.0[(mixed >> (u64::BITS - INDEX_BITS)) as usize];
        let tag = mixed << INDEX_BITS | 1 << VALUE_BITS;
        let value = slot.load(Relaxed) ^ tag;
        if value >> VALUE_BITS == 0 { value } else { fill(slot, tag, line, compute) }
    }
}

#[cold]
#[inline(never)]
fn fill(slot: &AtomicU64, tag: u64, line: Line, compute: impl FnOnce(Line) -> u64) -> u64 {
    let value = compute(line);
    slot.store(tag | value, Relaxed);
    value
}
