//! Chooses the boards that a book keeps: of a billion, play meets only a few million.

use super::goal::Coverage;
use super::risk::{PackedRisk, spawns};
use super::solver::{SolvedGoal, moves};
use super::table::{Entry, GoalTable, free_cells};
use crate::bitboard::Bitboard;

/// The layers that play starts from.
const STARTS: std::ops::Range<usize> = 3..7;
/// A game enters the book with whatever small tiles it has. So below this layer, a share of the
/// moves are made at random.
const LAST_ENTRY: usize = 24;
const RANDOM_MOVES: f32 = 0.05;

/// The boards that best play meets often enough.
pub fn select(solved: &SolvedGoal, Coverage { worst_start, least_chance }: Coverage) -> GoalTable {
    let goal = solved.goal;
    let mut met = vec![Vec::new(); goal.layers() + 2];
    for layer in STARTS {
        let is_start = |&after: &Bitboard| solved.risk(after, layer) <= worst_start.into();
        let starts: Vec<_> = solved.boards(layer).filter(is_start).collect();
        let chance = 1.0 / (STARTS.len() * starts.len()) as f32;
        met[layer].extend(starts.into_iter().map(|after| (after, chance)));
    }
    let mut kept = Vec::new();
    for layer in 0..goal.layers() {
        for (after, chance) in totals(std::mem::take(&mut met[layer])) {
            let risk = solved.risk(after, layer);
            if chance < least_chance || goal.is_met(after) || risk == PackedRisk::CERTAIN {
                continue;
            }
            kept.push(Entry::new(free_cells(after), risk));
            for (position, layer, odds) in spawns(&after, layer) {
                let played = policy(solved, position, layer);
                met[layer].extend(played.map(|(after, share)| (after, chance * odds * share)));
            }
        }
    }
    GoalTable::new(goal, kept.into_iter())
}

/// The boards after a position's moves, and how often each is chosen.
fn policy(
    solved: &SolvedGoal,
    position: Bitboard,
    layer: usize,
) -> impl Iterator<Item = (Bitboard, f32)> {
    let afters = || moves(solved.goal, position);
    let best = afters().min_by_key(|&after| solved.risk(after, layer));
    let random = if layer < LAST_ENTRY { RANDOM_MOVES } else { 0.0 };
    let each = random / afters().count() as f32;
    let chosen_at_random = afters().filter(move |_| random > 0.0).map(move |after| (after, each));
    best.map(|after| (after, 1.0 - random)).into_iter().chain(chosen_at_random)
}

/// Each board once, ascending, with the sum of its chances.
fn totals(mut met: Vec<(Bitboard, f32)>) -> Vec<(Bitboard, f32)> {
    met.sort_by_key(|(after, _)| after.0);
    let runs = met.chunk_by(|a, b| a.0 == b.0);
    runs.map(|run| (run[0].0, run.iter().map(|(_, chance)| chance).sum())).collect()
}
