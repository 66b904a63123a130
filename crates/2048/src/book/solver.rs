//! Solves a goal exactly, for play that never moves a tile of the block.
//!
//! A slide keeps the sum of the tiles and a spawn raises it, so the layers are valued from the
//! heaviest down.

use tilewright_core::{Executor, Stopped};

use super::goal::Goal;
use super::ranking::Ranking;
use super::risk::{PackedRisk, spawns};
use crate::bitboard::Bitboard;

const START_LAYER: usize = 8;

/// The risk of every board straight after a slide. For a 1024, it takes 6 GB.
pub struct SolvedGoal {
    pub goal: Goal,
    ranking: Ranking,
    layers: Vec<Vec<PackedRisk>>,
}

impl SolvedGoal {
    /// `watch` is told how many layers are done, and how many there are.
    pub fn new(
        goal: Goal,
        executor: &dyn Executor,
        watch: &dyn Fn(usize, usize),
    ) -> Result<Self, Stopped> {
        let ranking = Ranking::new(goal);
        let risk_in = |risks: &[f32], board, layer| {
            ranking.place(board, layer).map_or(1.0, |place| risks[place])
        };
        let mut layers = Vec::new();
        // The positions of the next two layers, which a 2 and a 4 lead to.
        let mut later = [Vec::new(), Vec::new()];
        for layer in (0..goal.layers()).rev() {
            let slid = each_board(&ranking, layer, executor, |after| {
                let term = |(position, next, chance): (_, usize, f32)| {
                    chance * risk_in(&later[next - layer - 1], position, next)
                };
                spawns(&after, layer).map(term).sum()
            })?;
            let positions = each_board(&ranking, layer, executor, |position| {
                let risk =
                    |after| if goal.is_met(after) { 0.0 } else { risk_in(&slid, after, layer) };
                moves(goal, position).map(risk).fold(1.0, f32::min)
            })?;
            let [next, _] = later;
            later = [positions, next];
            layers.push(slid.iter().map(|&risk| risk.into()).collect());
            watch(layers.len(), goal.layers());
        }
        layers.reverse();
        Ok(Self { goal, ranking, layers })
    }

    /// Of a board straight after a slide that left the block in place.
    pub fn risk(&self, after: Bitboard, layer: usize) -> PackedRisk {
        match self.ranking.place(after, layer) {
            Some(place) => self.layers[layer][place],
            None if self.goal.is_met(after) => PackedRisk::NONE,
            None => PackedRisk::CERTAIN,
        }
    }

    /// From the best board with a few small tiles. With none, the block could not stay in place.
    pub fn chance_at_start(&self) -> f64 {
        let least = self.layers[START_LAYER].iter().min();
        least.map_or(0.0, |&risk| 1.0 - f64::from(f32::from(risk)))
    }

    /// All the boards of a layer.
    pub fn boards(&self, layer: usize) -> impl Iterator<Item = Bitboard> {
        (0..=layer).flat_map(move |first_layer| self.ranking.boards(layer, first_layer))
    }
}

/// The board after each move that leaves the block in place.
#[inline(always)]
pub fn moves(goal: Goal, position: Bitboard) -> impl Iterator<Item = Bitboard> {
    position.slid().into_iter().filter(move |&after| after != position && goal.is_in_place(after))
}

fn each_board(
    ranking: &Ranking,
    layer: usize,
    executor: &dyn Executor,
    risk: impl Fn(Bitboard) -> f32 + Sync,
) -> Result<Vec<f32>, Stopped> {
    let parts = executor.map(layer + 1, |first_layer, _| {
        let mut risks = Vec::new();
        ranking.boards(layer, first_layer).for_each(|board| risks.push(risk(board)));
        Ok(risks)
    })?;
    Ok(parts.concat())
}
