//! Games that the network in training plays against chance, one move deep.

use std::hint::select_unpredictable;

use tilewright_core::{fraction, scramble};

use super::locate::locate_all;
use super::logistic::logistic;
use super::pipeline::pipeline;
use super::slides::Slides;
use super::td_update::{Visit, learn};
use super::tuples::AllIndices;
use super::weights::{Rates, Weights};
use crate::bitboard::{Bitboard, MAX_TILE_SUM};
use crate::search::Grid;

/// A thread steps this many games in turn, so that it always has lookups to start.
const GAMES: usize = 4;
/// A lost game is taken up again from before its end, to meet the later stages that a search reaches.
const RESTARTS: usize = 4;
const REWIND: usize = 250;

/// What some games came to. Only fresh games count as games; all moves count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrainingStats {
    /// In all games, restarts included.
    pub moves: u64,
    /// Those played from the start.
    pub games: u64,
    /// Of those games.
    pub total_score: u64,
}

impl std::ops::Add for TrainingStats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            moves: self.moves + other.moves,
            games: self.games + other.games,
            total_score: self.total_score + other.total_score,
        }
    }
}

/// No game played here is served, so a generator's speed is all that matters: this is SplitMix64.
struct Spawner {
    state: u64,
    four_probability: f64,
}

impl Spawner {
    #[inline(always)]
    fn draw(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.state)
    }
}

#[derive(Default)]
struct Game {
    position: Bitboard,
    tile_sum: u64,
    fours: u64,
    path: Vec<Visit>,
    /// Where in the path the latest restart began.
    first_unlearned: usize,
    restarts: usize,
}

impl Game {
    fn fresh(spawner: &mut Spawner) -> Self {
        let mut game = Self::default();
        game.spawn_on(game.position, spawner);
        game.spawn_on(game.position, spawner);
        game
    }

    #[inline(always)]
    fn spawn_on(&mut self, board: Bitboard, spawner: &mut Spawner) {
        let draw = spawner.draw();
        let nth = (u64::from(draw as u32) * u64::from(board.empty_count())) >> 32;
        let is_four = fraction(draw) < spawner.four_probability;
        self.position = board.with_spawn(nth, is_four);
        self.tile_sum += 2 << u32::from(is_four);
        self.fours += u64::from(is_four);
    }

    fn restart(&mut self, spawner: &mut Spawner) {
        let may_restart = self.restarts < RESTARTS && self.tile_sum <= MAX_TILE_SUM;
        let Some(first) = self.path.len().checked_sub(REWIND).filter(|_| may_restart) else {
            *self = Self::fresh(spawner);
            return;
        };
        let board = self.path[first].board;
        self.path.truncate(first + 1);
        (self.first_unlearned, self.restarts, self.tile_sum) =
            (first, self.restarts + 1, board.tile_sum());
        self.spawn_on(board, spawner);
    }
}

pub struct SelfPlayer {
    spawner: Spawner,
    games: [Game; GAMES],
}

impl SelfPlayer {
    pub fn new(four_probability: f64, seed: u64) -> Self {
        let mut spawner = Spawner { state: scramble(seed), four_probability };
        Self { games: std::array::from_fn(|_| Game::fresh(&mut spawner)), spawner }
    }

    /// Plays until a fresh game ends, and learns from each game and restart if it is given rates.
    /// `looked_up` sees the weights of each board that is weighed.
    pub fn play_episode(
        &mut self,
        weights: Weights,
        rates: Option<Rates>,
        mut looked_up: impl FnMut(&AllIndices),
    ) -> TrainingStats {
        let mut played = TrainingStats::default();
        while played.games == 0 {
            let best = self.best_moves(weights, &mut looked_up);
            for (game, best) in self.games.iter_mut().zip(best) {
                let is_lost = best.sum == f32::NEG_INFINITY;
                // A bitboard cannot hold 65536, so a game that gets near it is left unfinished.
                if !is_lost && game.tile_sum <= MAX_TILE_SUM {
                    game.path.push(best);
                    game.spawn_on(best.board, &mut self.spawner);
                    played.moves += 1;
                    continue;
                }
                if game.restarts == 0 {
                    played.games += 1;
                    played.total_score += game.position.score_from_twos() - 4 * game.fours;
                }
                if let Some(rates) = rates {
                    let (path, draw) = (&game.path[game.first_unlearned..], self.spawner.draw());
                    learn(weights, rates, path, logistic(best.sum), fraction(draw) as f32);
                }
                game.restart(&mut self.spawner);
            }
        }
        played
    }

    /// A lost game's has a sum of minus infinity.
    #[inline(always)]
    fn best_moves(
        &self,
        weights: Weights,
        mut looked_up: impl FnMut(&AllIndices),
    ) -> [Visit; GAMES] {
        let mut slides = Slides::<{ 4 * GAMES }>::new();
        self.games.iter().enumerate().for_each(|(number, game)| slides.add(game.position, number));
        let mut best = [Visit { board: Bitboard(0), sum: f32::NEG_INFINITY }; GAMES];
        pipeline(
            slides.boards().len(),
            #[inline(always)]
            |slide, indices: &mut AllIndices| {
                locate_all(slides.boards()[slide], indices);
                weights.prepare_to_sum(indices);
            },
            #[inline(always)]
            |slide, indices| {
                looked_up(indices);
                let (board, game, sum) =
                    (slides.boards()[slide], slides.owner(slide), weights.sum(indices));
                best[game] =
                    select_unpredictable(sum > best[game].sum, Visit { board, sum }, best[game]);
            },
        );
        best
    }
}
