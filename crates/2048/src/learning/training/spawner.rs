//! The chance of training games. None is served, so speed is all that matters: this is SplitMix64.

use tilewright_core::{fraction, scramble};

use crate::bitboard::Bitboard;
use crate::learning::model::Variant;
use crate::search::Grid;

pub struct Spawner {
    state: u64,
    pub variant: Variant,
}

impl Spawner {
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self { state: scramble(seed), variant }
    }

    #[inline(always)]
    fn draw(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.state)
    }

    /// From 0 to 1.
    pub fn fraction(&mut self) -> f64 {
        fraction(self.draw())
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    /// The board with a new tile, and whether that is a 4.
    #[inline(always)]
    pub fn spawn_on(&mut self, board: Bitboard) -> (Bitboard, bool) {
        let (draw, Variant { shape, four_probability }) = (self.draw(), self.variant);
        let walled = shape.walled(board);
        let nth = (u64::from(draw as u32) * u64::from(walled.empty_count())) >> 32;
        let is_four = fraction(draw) < four_probability;
        (shape.unwalled(walled.with_spawn(nth, is_four)), is_four)
    }
}
