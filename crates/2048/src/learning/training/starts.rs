//! Where episodes start. An episode is one stage, the making of one more 512. Whole games spend most
//! of their moves in easy stages, so positions are kept from each stage, and hard ones are drawn more.

use super::spawner::Spawner;
use crate::bitboard::{Bitboard, MAX_TILE_SUM};
use crate::shape::Shape;

const STAGE_SUM: u64 = 512;
const STAGES: usize = 128;
/// A stage goes on for this much after its sum is reached, which is mostly enough for the merges.
const MERGING: u64 = 48;
const KEPT_PER_STAGE: usize = 512;
/// On 4×4, the share of episodes for each count of large tiles. With six, the book does the work.
const SHARES: [f64; 8] = [0.0, 2.0, 7.0, 19.0, 36.0, 29.0, 4.0, 0.1];
/// Fewer games reach the stages past 32768, or past 4096 on 3×4.
const LATE_SHARE: f64 = 1.0 / 3.0;
/// Some starts are untidied, as people's boards are and as the network's own seldom are. These have
/// two cells swapped, since more would make a heavy board hopeless.
const SWAPPED_SHARE: f64 = 0.05;
/// These are shuffled, and come from the first few stages, where most people's games are.
const SHUFFLED_SHARE: f64 = 0.12;
const SHUFFLED_STAGES: usize = 10;
const MAX_SWAPS: usize = 24;

/// The tile sum at which the episode that is at `tile_sum` ends.
pub fn end_of_stage(tile_sum: u64) -> u64 {
    ((stage_of(tile_sum) as u64 + 1) * STAGE_SUM + MERGING).min(MAX_TILE_SUM)
}

fn stage_of(tile_sum: u64) -> usize {
    (tile_sum.saturating_sub(MERGING) / STAGE_SUM) as usize
}

pub struct Starts {
    kept: Vec<Vec<Bitboard>>,
    /// Running totals, by stage.
    shares: Vec<f64>,
}

impl Starts {
    pub fn new(shape: Shape) -> Self {
        let ones = |stage: usize| stage.count_ones() as usize;
        let share = |stage: usize| {
            let alike = (0..STAGES).filter(|&other| ones(other) == ones(stage)).count();
            let (share, late_sum) = match shape {
                Shape::STANDARD => (SHARES[ones(stage)] / alike as f64, 32768),
                _ => ((1 + ones(stage)).pow(2) as f64, 4096),
            };
            if stage as u64 * STAGE_SUM >= late_sum { LATE_SHARE * share } else { share }
        };
        let shares = (0..STAGES).scan(0.0, |total, stage| {
            *total += share(stage);
            Some(*total)
        });
        Self { kept: vec![Vec::new(); STAGES], shares: shares.collect() }
    }

    /// Takes a position in which a stage has just begun.
    pub fn keep(&mut self, position: Bitboard, spawner: &mut Spawner) {
        let kept = &mut self.kept[stage_of(position.tile_sum())];
        match kept.len() {
            KEPT_PER_STAGE => kept[spawner.below(KEPT_PER_STAGE)] = position,
            _ => kept.push(position),
        }
    }

    /// A position, and whether it is just as play left it. Nothing if its stage has not begun yet.
    pub fn draw(&self, spawner: &mut Spawner) -> Option<(Bitboard, bool)> {
        let reached = self.kept.iter().rposition(|kept| !kept.is_empty())?;
        let (stage, swaps) = match spawner.fraction() {
            ..SHUFFLED_SHARE => {
                (1 + spawner.below(reached.min(SHUFFLED_STAGES)), 1 + spawner.below(MAX_SWAPS))
            }
            kind => {
                let draw = spawner.fraction() * self.shares[reached];
                let stage = self.shares[..reached].partition_point(|&total| total <= draw);
                (stage, usize::from(kind < SHUFFLED_SHARE + SWAPPED_SHARE))
            }
        };
        let kept = &self.kept[stage];
        let position = *kept.get(spawner.below(kept.len()))?;
        Some((untidied(position, swaps, spawner), swaps == 0))
    }
}

fn untidied(mut position: Bitboard, swaps: usize, spawner: &mut Spawner) -> Bitboard {
    let Shape { rows, cols } = spawner.variant.shape;
    for _ in 0..swaps {
        let [a, b] = [(); 2].map(|()| 4 * spawner.below(rows.into()) + spawner.below(cols.into()));
        let differing = u64::from(position.exponent(a as u32) ^ position.exponent(b as u32));
        position.0 ^= differing << (4 * a) ^ differing << (4 * b);
    }
    position
}
