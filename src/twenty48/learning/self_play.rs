//! Games that the network plays against chance, one move deep, and what it learns from them.

use super::logistic;
use super::tuples::{AllIndices, all_indices};
use super::weights::Weights;
use crate::game::{fraction, scramble};
use crate::twenty48::bitboard::{Bitboard, nibbles};
use crate::twenty48::board::tile_value;
use crate::twenty48::search::Grid;

/// A move earns 1 − γ, and death 0. Horizons of 400 and of 3,000 moves learn less well.
const GAMMA: f32 = 0.999;
const LAMBDA: f32 = 0.5;
/// Deaths are rare and teach the most, so a game is taken up again from before its end.
const RESTARTS: usize = 12;
const REWIND: usize = 250;
/// A bitboard cannot merge two 32768s, so a game that gets near them is left unfinished.
const HEAVIEST: u64 = 65_000;

/// What some games came to. Only fresh games count as games; all moves count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Played {
    pub moves: u64,
    pub games: u64,
    pub total_score: u64,
}

impl std::ops::Add for Played {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            moves: self.moves + other.moves,
            games: self.games + other.games,
            total_score: self.total_score + other.total_score,
        }
    }
}

pub struct Player<'a> {
    weights: Weights<'a>,
    four_probability: f64,
    /// A SplitMix64 state. No game played here is served, so speed is all that matters.
    chance: u64,
    /// The board after each slide of the game in hand.
    path: Vec<Bitboard>,
    fours_spawned: u64,
}

fn tiles(board: Bitboard) -> impl Iterator<Item = u8> {
    board.rows().into_iter().flat_map(nibbles)
}

impl<'a> Player<'a> {
    pub fn new(weights: Weights<'a>, four_probability: f64, seed: u64) -> Self {
        Self {
            weights,
            four_probability,
            chance: scramble(seed),
            path: Vec::new(),
            fours_spawned: 0,
        }
    }

    /// Plays a fresh game and its restarts, and learns from each.
    pub fn practise(&mut self) -> Played {
        let score = self.play_fresh(|_| {});
        let mut moves = self.learn_from(0);
        for _ in 0..RESTARTS {
            let Some(restart) = self.path.len().checked_sub(REWIND) else { break };
            self.path.truncate(restart + 1);
            self.play_on(self.path[restart], |_| {});
            moves += self.learn_from(restart);
        }
        Played { moves, games: 1, total_score: score }
    }

    /// Plays a fresh game, shows `looked_up` the weights of each board that it weighs, and gives the score.
    pub fn play_fresh(&mut self, looked_up: impl FnMut(&AllIndices)) -> u64 {
        self.path.clear();
        self.fours_spawned = 0;
        let one_tile = self.spawn(Bitboard(0));
        let end = self.play_on(one_tile, looked_up);
        // A tile built from 2s has scored its own value at each doubling, and a spawned 4 saves one.
        let built: u64 = tiles(end)
            .map(|exponent| tile_value(exponent) * u64::from(exponent.saturating_sub(1)))
            .sum();
        built - 4 * self.fours_spawned
    }

    /// Plays from a board that awaits its spawn, and gives the last position.
    fn play_on(&mut self, mut after: Bitboard, mut looked_up: impl FnMut(&AllIndices)) -> Bitboard {
        let mut boards = [(after, AllIndices::default()); 4];
        loop {
            let position = self.spawn(after);
            let mut legal = 0;
            // All indices first, so that the lookups for all moves are in flight together.
            for next in position.after_moves().into_iter().flatten() {
                boards[legal] = (next, all_indices(next.into()));
                self.weights.prepare_to_sum(&boards[legal].1);
                legal += 1;
            }
            let mut best = f32::NEG_INFINITY;
            after = boards[0].0;
            for (next, indices) in &boards[..legal] {
                looked_up(indices);
                let sum = self.weights.sum(indices);
                if sum > best {
                    (best, after) = (sum, *next);
                }
            }
            if legal == 0 || self.is_too_heavy() {
                return position;
            }
            self.path.push(after);
        }
    }

    /// A move adds at most 4, so short games need no weighing.
    fn is_too_heavy(&self) -> bool {
        4 * self.path.len() as u64 + 8 > HEAVIEST
            && self
                .path
                .last()
                .is_some_and(|&board| tiles(board).map(tile_value).sum::<u64>() > HEAVIEST)
    }

    fn spawn(&mut self, board: Bitboard) -> Bitboard {
        self.chance = self.chance.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let draw = scramble(self.chance);
        let nth = (u64::from(draw as u32) * u64::from(board.empty_count())) >> 32;
        let is_four = fraction(draw) < self.four_probability;
        self.fours_spawned += u64::from(is_four);
        let spawns = board.after_spawns().nth(nth as usize).expect("the draw is below the count");
        spawns[usize::from(is_four)].grid
    }

    /// Updates the path backwards, down to `first`, towards its λ-returns. Gives the count of moves.
    fn learn_from(&mut self, first: usize) -> u64 {
        let (weights, path) = (self.weights, &self.path[first..]);
        let unfinished = path.last().filter(|_| self.is_too_heavy());
        let mut target =
            unfinished.map_or(0.0, |&last| logistic(weights.sum(&all_indices(last.into()))));
        let mut boards = path.iter().rev().map(|&board| all_indices(board.into())).peekable();
        while let Some(indices) = boards.next() {
            let value = weights.learn(&indices, target, boards.peek().unwrap_or(&indices));
            target = (1.0 - GAMMA) + GAMMA * (LAMBDA * target + (1.0 - LAMBDA) * value);
        }
        path.len() as u64
    }
}
