//! The transposition table: values of positions that one pass of one search has already met.

const MIN_BITS: u32 = 8;
/// 12 MB: the most that one thread's table takes.
const MAX_BITS: u32 = 19;

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    /// The pass that wrote the slot, with the depth in the low byte.
    stamp: u64,
    value: f64,
}

/// Where a position belongs, and what marks it as itself.
#[derive(Clone, Copy)]
pub struct Address {
    index: usize,
    key: u64,
    stamp: u64,
}

pub trait Memory {
    /// Forgets everything, ahead of a pass somewhat longer than one of `nodes`.
    fn begin_pass(&mut self, nodes: u64);
    fn address(&self, key: u64, depth: u8) -> Address;
    fn get(&self, address: Address) -> Option<f64>;
    fn set(&mut self, address: Address, value: f64);
}

/// A thread keeps one for all its searches. Stamps keep passes apart, and a pass uses a share that
/// depends on that search alone, so neither values nor node counts depend on what ran before.
#[derive(Default)]
pub struct Table {
    slots: Vec<Slot>,
    pass: u64,
    bits: u32,
}

impl Memory for Table {
    fn begin_pass(&mut self, nodes: u64) {
        self.pass += 1;
        // Small passes keep to a small share, which stays in the processor's cache.
        self.bits = (nodes / 2).max(1).ilog2().clamp(MIN_BITS, MAX_BITS);
        if self.slots.len() < 1 << self.bits {
            self.slots.resize(1 << self.bits, Slot::default());
        }
    }

    #[inline]
    fn address(&self, key: u64, depth: u8) -> Address {
        let mixed =
            (key ^ key >> 29).wrapping_add(depth.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let index = (mixed >> (u64::BITS - self.bits)) as usize;
        Address { index, key, stamp: self.pass << 8 | u64::from(depth) }
    }

    #[inline]
    fn get(&self, Address { index, key, stamp }: Address) -> Option<f64> {
        let slot = &self.slots[index];
        (slot.key == key && slot.stamp == stamp).then_some(slot.value)
    }

    #[inline]
    fn set(&mut self, Address { index, key, stamp }: Address, value: f64) {
        self.slots[index] = Slot { key, stamp, value };
    }
}

/// Remembers nothing: the reference that tests hold [`Table`] against.
#[cfg(test)]
pub struct NoMemory;

#[cfg(test)]
impl Memory for NoMemory {
    fn begin_pass(&mut self, _: u64) {}

    fn address(&self, key: u64, _: u8) -> Address {
        Address { index: 0, key, stamp: 0 }
    }

    fn get(&self, _: Address) -> Option<f64> {
        None
    }

    fn set(&mut self, _: Address, _: f64) {}
}
