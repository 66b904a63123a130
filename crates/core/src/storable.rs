//! What a [`Timeline`](crate::Timeline) needs of a game.

use crate::Game;

/// A game whose history can be kept compactly, and undone.
pub trait Storable: Game {
    /// Appends a step's stored form, whose first byte must be below 0xf0. It can never change.
    fn pack(step: Self::Step, bytes: &mut Vec<u8>);
    /// The step at the front of `bytes`, and the bytes after it.
    fn unpack(bytes: &[u8]) -> Option<(Self::Step, &[u8])>;
    /// The heap that each copy of this position holds.
    fn heap_bytes(&self) -> usize;
    /// The heap that all the positions of this game share, and no other game is sure to.
    fn shared_bytes(&self) -> usize {
        0
    }
    /// Called after an undo, when there is no move for a front end to animate.
    fn forget_last_move(&mut self);
}
