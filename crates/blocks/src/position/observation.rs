//! All that a player can see. Bots are given this, and never the supply of pieces.

use std::collections::VecDeque;
use std::sync::Arc;

use tilewright_core::Bounded;

use super::step::Move;
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::placements::{self, Placement};
use crate::rules::{Rules, Streak};

#[derive(Clone, Debug)]
pub struct Hand {
    pub piece: PieceId,
    pub queue: VecDeque<PieceId>,
    pub hold: Option<PieceId>,
    /// Whether the rules have hold, and it has not been used on this piece.
    pub may_hold: bool,
    /// The pieces that can follow the queue, a bit each; none if any can, or that is not known.
    pub bag: u64,
}

impl Hand {
    /// The piece that a move places. A move names its cells, so hold cannot bring an unseen piece.
    pub fn piece_for(&self, use_hold: bool) -> Option<PieceId> {
        match use_hold {
            true => self.hold.or(self.queue.front().copied()).filter(|_| self.may_hold),
            false => Some(self.piece),
        }
    }

    /// How many pieces a move takes from the queue: one to follow it, and one to fill an empty hold.
    pub fn taken_by(&self, use_hold: bool) -> usize {
        1 + usize::from(use_hold && self.hold.is_none())
    }
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub rules: Arc<Rules>,
    pub field: Field,
    pub hand: Hand,
    pub streak: Streak,
    /// The rows that wait to rise.
    pub incoming: u8,
    /// Before the rules' limit ends the game, with the piece in hand.
    pub pieces_left: u64,
}

impl Observation {
    /// At the start of a game, with nothing incoming.
    pub fn new(rules: Arc<Rules>, field: Field, hand: Hand, streak: Streak) -> Self {
        let pieces_left = rules.set.max_pieces.map_or(u64::MAX, Bounded::get);
        Self { rules, field, hand, streak, incoming: 0, pieces_left }
    }

    pub fn is_spawn_blocked(&self) -> bool {
        self.rules.blocks_spawn(&self.field, self.rules.piece(self.hand.piece))
    }

    /// The legal placements, with hold or without. Hold is no way out of a blocked spawn.
    pub fn placements(&self, use_hold: bool) -> Vec<Placement> {
        let piece = self.hand.piece_for(use_hold).filter(|_| !self.is_spawn_blocked());
        piece.map_or_else(Vec::new, |piece| {
            placements::all(&self.rules, &self.field, self.rules.piece(piece))
        })
    }

    /// The move that makes one of those placements.
    pub fn to_move(&self, placement: Placement, use_hold: bool) -> Move {
        let piece = self.hand.piece_for(use_hold).expect("a piece has been placed");
        Move { cells: placement.cells(self.rules.piece(piece)), use_hold, spin: None, touch: None }
    }

    #[inline(always)]
    pub fn has_move(&self) -> bool {
        let north = &self.rules.piece(self.hand.piece).facings[0];
        self.field.top() + north.height <= self.rules.height
            || [false, true].into_iter().any(|use_hold| !self.placements(use_hold).is_empty())
    }
}
