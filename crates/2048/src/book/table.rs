//! The part of a book that is for one goal.

use hashbrown::HashTable;
use tilewright_core::scramble;

use super::goal::Goal;
use super::risk::PackedRisk;
use crate::bitboard::Bitboard;

/// A board straight after a slide, and its risk. The ten cells outside the block take 40 bits, and
/// the risk takes the 16 below them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry(u64);

impl Entry {
    pub fn new(free_cells: u64, PackedRisk(risk): PackedRisk) -> Self {
        Self(free_cells << 16 | u64::from(risk))
    }

    pub fn free_cells(self) -> u64 {
        self.0 >> 16
    }

    pub fn risk(self) -> PackedRisk {
        PackedRisk(self.0 as u16)
    }
}

pub fn free_cells(Bitboard(board): Bitboard) -> u64 {
    board >> 12 & 0xf | board >> 28 << 4
}

pub struct GoalTable {
    pub goal: Goal,
    /// A binary search would miss the cache many times, and halve the speed of training.
    entries: HashTable<Entry>,
}

impl GoalTable {
    pub fn new(goal: Goal, distinct: impl ExactSizeIterator<Item = Entry>) -> Self {
        let hash = |entry: &Entry| scramble(entry.free_cells());
        let mut entries = HashTable::with_capacity(distinct.len());
        distinct.for_each(|entry| _ = entries.insert_unique(hash(&entry), entry, hash));
        Self { goal, entries }
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        self.entries.iter().copied()
    }

    /// Of a board straight after a slide, with its block in the top left.
    #[inline]
    pub fn risk(&self, after: Bitboard) -> Option<f32> {
        let cells = free_cells(after);
        let entry = self.entries.find(scramble(cells), |entry| entry.free_cells() == cells)?;
        Some(entry.risk().into())
    }
}
