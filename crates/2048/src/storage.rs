//! The stored form of a step, which can never change.

use tilewright_core::Storable;

use crate::{Direction, LastMove, Spawn, Step, Twenty48};

impl Storable for Twenty48 {
    /// The direction, plus 4 if a 4 spawned; then the spawn's row × 16 + its column.
    fn pack(Step { direction, spawn }: Step, bytes: &mut Vec<u8>) {
        bytes.extend([direction as u8 | (spawn.value & 4), spawn.row << 4 | spawn.col]);
    }

    fn unpack(bytes: &[u8]) -> Option<(Step, &[u8])> {
        let (&[kind, place], rest) = bytes.split_first_chunk()?;
        let spawn = Spawn { row: place >> 4, col: place & 0xf, value: (kind & 4).max(2) };
        (kind < 8)
            .then_some((Step { direction: Direction::ALL[usize::from(kind & 3)], spawn }, rest))
    }

    fn heap_bytes(&self) -> usize {
        size_of::<LastMove>()
    }

    fn forget_last_move(&mut self) {
        self.last = None;
    }
}
