//! Values the moves that can follow a line of play.

use tilewright_core::{SearchStats, with_best_instructions};

use super::features::{AfterstateValues, Clearing, weigh};
use super::line::{Branch, Expansion, Gains, LOST, Line};
use super::weights::Weights;
use crate::grid::lanes::lanes;
use crate::grid::piece::PieceId;
use crate::placements::{self, Placement};
use crate::position::observation::Observation;
use crate::rules::{Clear, Spin};

/// Which branches are wanted. Building one costs about as much as finding its value.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// Those of at least this value.
    From(f32),
    /// The best of each piece, and any that tie with it.
    Best,
}

impl Wanted {
    pub const ALL: Self = Self::From(f32::MIN);
}

pub struct MoveEvaluator<'a> {
    pub weights: &'a Weights,
    // Kept between calls, to save allocating them.
    placements: Vec<Placement>,
    afterstates: AfterstateValues,
    values: Vec<f32>,
    branches: Vec<Branch>,
}

impl<'a> MoveEvaluator<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self {
            weights,
            placements: Vec::new(),
            afterstates: AfterstateValues::default(),
            values: Vec::new(),
            branches: Vec::new(),
        }
    }

    /// The best value among the moves from a line, and those moves that are wanted. The piece in hand
    /// may be unseen, and can then only be swapped for the held one. A swap of equal pieces is left out.
    pub fn branches(
        &mut self,
        Observation { rules, hand, pieces_left, .. }: &Observation,
        (line, in_hand): (&Line, Option<PieceId>),
        wanted: Wanted,
        stats: &mut SearchStats,
    ) -> (f32, &[Branch]) {
        self.branches.clear();
        let swapped = line.hold.or(hand.queue.get(line.next.into()).copied());
        // Hold comes back with the next piece. But one who may not hold, and has not, never does.
        let may_hold = hand.may_hold || (line.next > 0 && hand.hold.is_some());
        let swapped = swapped.filter(|_| may_hold && (line.hold.is_none() || line.hold != in_hand));
        let is_last =
            *pieces_left == u64::from(line.length) + 1 && self.weights.for_score.is_some();
        let can_spawn = |piece| match line.backlog.risen {
            0 => !rules.blocks_spawn(&line.field, rules.piece(piece)),
            risen => !rules.blocks_spawn(&line.field.raised(risen), rules.piece(piece)),
        };
        // Hold is no way out of a blocked spawn.
        let is_alive = in_hand.is_none_or(can_spawn);
        let mut best = LOST;
        for (piece, use_hold, hold) in [(in_hand, false, line.hold), (swapped, true, in_hand)] {
            if let Some(piece) = piece.filter(|&own| is_alive && (!use_hold || can_spawn(own))) {
                best = best.max(self.add(
                    &Expansion {
                        rules,
                        weights: self.weights,
                        line,
                        piece,
                        use_hold,
                        hold,
                        is_last,
                    },
                    wanted,
                ));
                stats.nodes += self.placements.len() as u64;
            }
        }
        stats.expanded += 1;
        (best, &self.branches)
    }

    /// Gives the best value.
    #[inline(never)]
    fn add(&mut self, expansion: &Expansion, wanted: Wanted) -> f32 {
        let Self { weights, placements, afterstates, values, branches } = self;
        let (rules, field, piece) =
            (expansion.rules, &expansion.line.field, expansion.rules.piece(expansion.piece));
        with_best_instructions(
            #[inline(always)]
            || {
                placements.clear();
                placements::add_all(rules, field, piece, placements);
                let backlog = expansion.line.backlog.rows();
                weigh(rules, (field, backlog), piece, placements, weights, afterstates);
                let branch = |index: usize| {
                    let clearing =
                        afterstates.clearings.iter().find(|clearing| clearing.index == index);
                    expansion.branch(placements[index], afterstates.worths[index], clearing)
                };

                // Most placements neither clear nor spin, and differ only in their worth.
                let Gains { gained, potential, .. } =
                    expansion.gains(Clear { rows: 0, spin: Spin::None, empties_field: false });
                values.clone_from(&afterstates.worths);
                values
                    .iter_mut()
                    .for_each(|value| *value += expansion.line.earned + gained + potential);
                let (are_all_special, spins_count) = (
                    expansion.is_near_top() || expansion.is_last,
                    rules.can_spin(piece) && weights.for_score.is_some(),
                );
                if are_all_special || spins_count {
                    let special = (0..values.len())
                        .filter(|&index| are_all_special || placements[index].spin != Spin::None);
                    special.for_each(|index| values[index] = branch(index).value);
                }
                afterstates
                    .clearings
                    .iter()
                    .for_each(|&Clearing { index, .. }| values[index] = branch(index).value);

                let best = highest(values);
                let bar = if let Wanted::From(bar) = wanted { bar } else { best };
                if best >= bar {
                    for (index, &value) in values.iter().enumerate() {
                        if value >= bar {
                            branches.push(branch(index));
                        }
                    }
                }
                best
            },
        )
    }
}

/// Eight comparisons at a time, none of which waits for another.
#[inline(always)]
fn highest(values: &[f32]) -> f32 {
    let higher = |a: f32, b: &f32| if *b > a { *b } else { a };
    let ((chunks, rest), mut highest) = (values.as_chunks::<8>(), [LOST; 8]);
    for chunk in chunks {
        highest = lanes!(8, |lane| higher(highest[lane], &chunk[lane]));
    }
    rest.iter().fold(highest.iter().fold(LOST, higher), higher)
}
