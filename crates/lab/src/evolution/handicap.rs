//! Keeps the games of breeding short, where the rules would let a good player go on for hours.
//!
//! A game is stopped at a few times the length that is wanted. If scores then only tell who lasted
//! longer, the survivors tie, so the field is lowered until they no longer survive.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilewright_blocks::patterns::Outcome;
use tilewright_blocks::{RuleSet, Rules};
use tilewright_core::Bounded;

use super::arena::Arena;

/// What a low field teaches fits a high one less well, so the games grow as a run goes on.
const FIRST_LENGTH: f64 = 150.0;
const LONGEST: f64 = 1_500.0;
const GROWTH_PER_MOVE: f64 = 1.0 / 500_000.0;
const STOPPED_AT: f64 = 4.0;
/// How far scores may stray from a fixed rate a move, and still only tell who lasted longer.
const TIED: f64 = 0.1;
const UNTIED: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handicap {
    rows_lost: u64,
}

fn wanted_length(moves_so_far: u64) -> f64 {
    (FIRST_LENGTH * (1.0 + GROWTH_PER_MOVE * moves_so_far as f64).sqrt()).min(LONGEST)
}

fn lowered(rules: &Rules, rows: u64) -> Option<Arc<Rules>> {
    let height = Bounded::new(rules.set.height.get().checked_sub(rows)?)?;
    Rules::new(RuleSet { height, ..rules.set.clone() }).ok()
}

impl Handicap {
    /// A piece limit up to this is kept as it is, on the whole field.
    pub const NEEDLESS_UP_TO: u64 = (STOPPED_AT * LONGEST) as u64;

    pub fn arena(self, rules: &Arc<Rules>, moves_so_far: u64) -> Arena {
        Arena {
            rules: lowered(rules, self.rows_lost).unwrap_or_else(|| rules.clone()),
            max_pieces: (STOPPED_AT * wanted_length(moves_so_far)) as u64,
        }
    }

    pub fn adjust(&mut self, rules: &Rules, moves_so_far: u64, outcome: &Outcome) {
        let (length, stray) = (outcome.mean_moves() / wanted_length(moves_so_far), stray(outcome));
        let lower = self.rows_lost.saturating_add(1);
        if length > 1.5 && stray < TIED && lowered(rules, lower).is_some() {
            self.rows_lost = lower;
        } else if length < 0.5 || stray > UNTIED {
            self.rows_lost = self.rows_lost.saturating_sub(1);
        }
    }
}

/// The share of all points that a fixed rate a move does not explain.
fn stray(outcome: &Outcome) -> f64 {
    let total: f64 = outcome.fitness.iter().map(|own| own.score as f64).sum();
    let rate = total / outcome.moves() as f64;
    let strays =
        outcome.fitness.iter().map(|own| (own.score as f64 - rate * own.moves as f64).abs());
    if total > 0.0 { strays.sum::<f64>() / total } else { 1.0 }
}
