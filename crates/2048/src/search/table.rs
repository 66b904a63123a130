//! The transposition table: values of positions that one pass of one search has already met.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tilewright_core::scramble;

const MIN_BITS: u32 = 8;
/// 8 MB: the most that one thread's table takes.
const MAX_BITS: u32 = 19;

/// A search's helpers share slots without locks. `check` is the value's bits mixed with a hash of
/// the position, the depth and the pass, so a half-written slot fits no position.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    value: AtomicU64,
}

/// Where a position belongs, and what marks it as itself.
#[derive(Clone, Copy)]
pub struct Address {
    index: usize,
    mark: u64,
}

pub trait TranspositionTable: Sync {
    /// Forgets everything, ahead of a pass somewhat longer than one of `nodes`.
    fn begin_pass(&mut self, nodes: u64);
    fn address(&self, key: u64, depth: u8) -> Address;
    fn get(&self, address: Address) -> Option<f64>;
    fn set(&self, address: Address, value: f64);
}

/// A thread keeps one for all its searches. Marks keep passes apart, and a pass uses a share that
/// depends on that search alone, so neither values nor node counts depend on what ran before.
#[derive(Default)]
pub struct LocklessTable {
    slots: Vec<Slot>,
    pass: u64,
    bits: u32,
}

impl TranspositionTable for LocklessTable {
    fn begin_pass(&mut self, nodes: u64) {
        self.pass += 1;
        // Small passes keep to a small share, which stays in the processor's cache.
        self.bits = (nodes / 2).max(1).ilog2().clamp(MIN_BITS, MAX_BITS);
        if self.slots.len() < 1 << self.bits {
            self.slots.resize_with(1 << self.bits, Slot::default);
        }
    }

    #[inline]
    fn address(&self, key: u64, depth: u8) -> Address {
        let mixed =
            (key ^ key >> 29).wrapping_add(depth.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let index = (mixed >> (u64::BITS - self.bits)) as usize;
        // The key is hashed too: neighbouring boards differ in as few bits as neighbouring values do.
        Address { index, mark: scramble(key ^ scramble(self.pass << 8 | u64::from(depth))) }
    }

    #[inline]
    fn get(&self, Address { index, mark }: Address) -> Option<f64> {
        let Slot { check, value } = &self.slots[index];
        let value = value.load(Relaxed);
        (check.load(Relaxed) == mark ^ value).then_some(f64::from_bits(value))
    }

    #[inline]
    fn set(&self, Address { index, mark }: Address, value: f64) {
        let slot = &self.slots[index];
        slot.check.store(mark ^ value.to_bits(), Relaxed);
        slot.value.store(value.to_bits(), Relaxed);
    }
}

/// Remembers nothing: the reference that tests hold [`LocklessTable`] against.
#[cfg(test)]
pub struct NoTable;

#[cfg(test)]
impl TranspositionTable for NoTable {
    fn begin_pass(&mut self, _: u64) {}

    fn address(&self, _: u64, _: u8) -> Address {
        Address { index: 0, mark: 0 }
    }

    fn get(&self, _: Address) -> Option<f64> {
        None
    }

    fn set(&self, _: Address, _: f64) {}
}
