use crate::bitboard::Bitboard;
use crate::shape::Shape;

/// The boards after the legal moves of several positions, to be scored as one batch.
/// `ROOM` is four for each position.
pub struct Slides<const ROOM: usize> {
    boards: [Bitboard; ROOM],
    /// Four times the position's number, plus the move's.
    labels: [u8; ROOM],
    count: usize,
}

impl<const ROOM: usize> Slides<ROOM> {
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(ROOM <= 256) };
        Self { boards: [Bitboard(0); ROOM], labels: [0; ROOM], count: 0 }
    }

    /// Which moves are legal cannot be predicted, so an illegal one is written and then overwritten.
    #[inline(always)]
    pub fn add(&mut self, shape: Shape, position: Bitboard, owner: usize) {
        for (way, after) in shape.slid(position).into_iter().enumerate() {
            (self.boards[self.count], self.labels[self.count]) = (after, (4 * owner + way) as u8);
            self.count += usize::from(after != position);
        }
    }

    #[inline(always)]
    pub fn boards(&self) -> &[Bitboard] {
        &self.boards[..self.count]
    }

    #[inline(always)]
    pub fn owner(&self, number: usize) -> usize {
        usize::from(self.labels[number] / 4)
    }

    /// The move's place in [`crate::Direction::ALL`].
    #[inline(always)]
    pub fn way(&self, number: usize) -> usize {
        usize::from(self.labels[number] % 4)
    }
}
