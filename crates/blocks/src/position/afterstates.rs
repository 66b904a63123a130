//! Every move of a position as the field that it leaves, which is all that a pattern player is shown.

use tilewright_core::with_best_instructions;

use crate::patterns::Field as Columns;
use crate::placements::{self, Placement};
use crate::position::observation::Observation;

/// Kept between moves, to save allocating it.
#[derive(Default)]
pub struct Afterstates {
    placements: Vec<Placement>,
    /// The placements after these use hold.
    without_hold: usize,
    pub fields: Vec<Columns>,
}

impl Afterstates {
    /// Lists the moves of a live game.
    pub fn list(&mut self, Observation { rules, field, hand, .. }: &Observation) {
        self.placements.clear();
        self.fields.clear();
        for use_hold in [false, true] {
            let first = self.placements.len();
            self.without_hold = first;
            let Some(piece) = hand.piece_for(use_hold).map(|piece| rules.piece(piece)) else {
                continue;
            };
            with_best_instructions(
                #[inline(always)]
                || {
                    placements::add_all(rules, field, piece, &mut self.placements);
                    for placement in &self.placements[first..] {
                        let mut after = *field;
                        after.place(placement.cells(piece));
                        self.fields.push(after.0);
                    }
                },
            );
        }
    }

    /// The placement that leaves the field in that place, and whether it uses hold.
    pub fn get(&self, place: usize) -> (Placement, bool) {
        (self.placements[place], place >= self.without_hold)
    }
}
