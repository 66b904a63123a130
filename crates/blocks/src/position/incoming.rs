//! The attacks that wait to rise into a field, and the chance that brings them.

use std::collections::VecDeque;

use tilewright_core::GameRng;

use crate::rules::Garbage;

/// The kinds of event that the generator keeps a sequence for. They can never change.
const ARRIVAL: u8 = 0;
const HOLE: u8 = 1;

/// Rows beyond the 255th are dropped: far fewer end any game.
#[derive(Clone, Debug, Default)]
pub struct Incoming {
    /// The rows of each, oldest first.
    attacks: VecDeque<u8>,
    /// That of the oldest, if part of it has risen. A hole is drawn only then, so no replay tells it early.
    hole: Option<u8>,
    holes_drawn: u64,
}

impl Incoming {
    pub fn rows(&self) -> u8 {
        self.attacks.iter().sum()
    }

    pub fn heap_bytes(&self) -> usize {
        self.attacks.capacity()
    }

    pub fn add(&mut self, rows: u8) {
        self.attacks.extend(Some(rows.min(u8::MAX - self.rows())).filter(|&rows| rows > 0));
    }

    /// Gives what is left of the attack.
    pub fn cancel(&mut self, mut attack: u8) -> u8 {
        while attack > 0 && !self.attacks.is_empty() {
            attack -= self.take(attack);
        }
        attack
    }

    /// Shows `raise` the rows and the hole of each attack that rises. `draw` gives a game's nth hole.
    pub fn rise(
        &mut self,
        mut cap: u8,
        mut draw: impl FnMut(u64) -> u8,
        mut raise: impl FnMut(u8, u8),
    ) {
        while cap > 0 && !self.attacks.is_empty() {
            let hole = *self.hole.get_or_insert_with(|| {
                self.holes_drawn += 1;
                draw(self.holes_drawn - 1)
            });
            let rows = self.take(cap);
            raise(rows, hole);
            cap -= rows;
        }
    }

    /// Takes up to that many rows from the oldest attack.
    fn take(&mut self, most: u8) -> u8 {
        let rows = self.attacks[0].min(most);
        self.attacks[0] -= rows;
        if self.attacks.pop_front_if(|left| *left == 0).is_some() {
            self.hole = None;
        }
        rows
    }
}

/// The rows that the stream brings after a game's `nth` placement.
pub fn draw_arrival(garbage: &Garbage, nth: u64, rng: &mut GameRng) -> u8 {
    let [whether, size] = rng.draws_of_event(ARRIVAL, nth);
    let rows = garbage.rows[size.below(garbage.rows.len())].get() as u8;
    if whether.happens(garbage.chance) { rows } else { 0 }
}

pub fn draw_hole(width: usize, nth: u64, rng: &mut GameRng) -> u8 {
    rng.draws_of_event(HOLE, nth)[0].below(width) as u8
}
