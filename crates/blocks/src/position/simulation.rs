//! Quick ways to play for those who simulate many games. They choose among legal placements, so
//! they skip the check that [`Game::play`] makes.

use std::cmp::Reverse;

use tilewright_core::{Game, GameRng, SearchStats};

use super::afterstates::Afterstates;
use super::dealer::Dealer;
use super::state::Blocks;
use super::step::Move;
use crate::grid::cells::Cells;
use crate::patterns::Field;
use crate::placements::Placement;
use crate::rules::{Points, Rules};

impl Rules {
    /// Each piece's name, and its shape after no, one, two and three clockwise turns.
    pub fn shapes(&self) -> impl Iterator<Item = (&str, [Cells; 4])> {
        (self.pieces.iter())
            .map(|own| (own.name.as_str(), own.facings.each_ref().map(|own| own.shape)))
    }

    /// Pieces as a game is dealt them, each by its place in [`Self::shapes`].
    pub fn deal(&self, mut rng: GameRng) -> impl Iterator<Item = usize> {
        let mut dealer = Dealer { bag: 0, last: None, dealt: 0 };
        std::iter::repeat_with(move || dealer.draw(self, &mut rng).into())
    }
}

impl Blocks {
    /// The name of the piece that is to be placed.
    pub fn piece_in_hand(&self) -> &str {
        &self.rules().piece(self.observation.hand.piece).name
    }

    /// The rows of attack of the latest placement by what earned them, as [`Self::last_clear`] gives its points.
    pub fn last_attack(&self) -> Option<Points> {
        Some(self.rule_set().attack.by_source(self.last_clear()?.0, self.last.as_ref()?.streak))
    }

    /// Places up to `max_pieces` pieces. `choose` is shown the field and those that its moves would
    /// leave, and gives the index of one, or resigns. Each piece placed counts as `expanded`.
    pub fn play_by_afterstates(
        &mut self,
        max_pieces: u64,
        rng: &mut GameRng,
        mut choose: impl FnMut(&Field, &[Field]) -> Option<usize>,
    ) -> SearchStats {
        let (mut afterstates, mut stats) = (Afterstates::default(), SearchStats::default());
        while stats.expanded < max_pieces && !self.is_over() {
            afterstates.list(&self.observation);
            let Some(index) = choose(&self.observation.field.0, &afterstates.fields) else { break };
            let (placement, use_hold) = afterstates.get(index);
            self.play_unchecked(placement, use_hold, rng);
            stats += SearchStats { nodes: afterstates.fields.len() as u64, expanded: 1 };
        }
        stats
    }

    /// The highest placement as near as can be to that many clockwise turns and that leftmost
    /// column. It uses hold only if the piece in hand has nowhere to go.
    pub fn nearest_move(&self, turns: u8, column: u8) -> Option<Move> {
        let (placement, use_hold) = self.nearest_placement(turns, column)?;
        Some(self.observation.to_move(placement, use_hold))
    }

    /// Plays [`Self::nearest_move`], and gives whether there was one.
    pub fn play_nearest(&mut self, turns: u8, column: u8, rng: &mut GameRng) -> bool {
        let nearest = self.nearest_placement(turns, column);
        nearest.map(|(placement, use_hold)| self.play_unchecked(placement, use_hold, rng)).is_some()
    }

    fn nearest_placement(&self, turns: u8, column: u8) -> Option<(Placement, bool)> {
        if self.is_over() {
            return None;
        }
        let observation = &self.observation;
        [false, true].into_iter().find_map(|use_hold| {
            let piece = observation.rules.piece(observation.hand.piece_for(use_hold)?);
            let facing = piece.facings[usize::from(turns % 4)].twin;
            let miss = |own: &Placement| {
                (usize::from(own.facing) != facing, own.x.abs_diff(column), Reverse(own.y))
            };
            Some((observation.placements(use_hold).into_iter().min_by_key(miss)?, use_hold))
        })
    }
}
