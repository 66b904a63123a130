//! Episodes that the network in training plays against chance, one move deep.

use std::hint::select_unpredictable;

use super::schedule::Hyperparameters;
use super::spawner::Spawner;
use super::starts::{Starts, end_of_stage};
use super::td_update::{Visit, learn};
use super::weights::Weights;
use crate::bitboard::{Bitboard, MAX_TILE_SUM};
use crate::book::Book;
use crate::learning::logistic::logistic;
use crate::learning::model::Variant;
use crate::learning::oriented::{Indices, locate};
use crate::learning::pipeline::pipeline;
use crate::learning::slides::Slides;

/// A thread steps this many episodes in turn, so that it always has lookups to start. The first
/// goes from stage to stage, as a whole game.
const EPISODES: usize = 8;
const NO_MOVE: Visit = Visit { board: Bitboard(0), sum: i32::MIN };

/// What some training came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrainingStats {
    /// In whole games and in single stages.
    pub moves: u64,
    /// Those played from the start, until they were lost or neared 65536.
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

#[derive(Default)]
struct Episode {
    position: Bitboard,
    tile_sum: u64,
    end: u64,
    /// Those spawned since a new game.
    fours: u64,
    /// Whether play alone led here, so that its end can start another.
    is_natural: bool,
    path: Vec<Visit>,
}

impl Episode {
    fn start(&mut self, (position, is_natural): (Bitboard, bool)) {
        (self.position, self.is_natural, self.tile_sum) =
            (position, is_natural, position.tile_sum());
        self.end = end_of_stage(self.tile_sum);
        self.path.clear();
    }

    fn start_game(&mut self, spawner: &mut Spawner) {
        (self.position, self.fours) = (Bitboard(0), 0);
        (0..2).for_each(|_| self.spawn_on(self.position, spawner));
        self.start((self.position, true));
    }

    #[inline(always)]
    fn spawn_on(&mut self, board: Bitboard, spawner: &mut Spawner) {
        let (position, is_four) = spawner.spawn_on(board);
        self.position = position;
        self.tile_sum += 2 << u32::from(is_four);
        self.fours += u64::from(is_four);
    }
}

pub struct SelfPlayer {
    spawner: Spawner,
    book: Option<&'static Book>,
    starts: Starts,
    episodes: [Episode; EPISODES],
}

impl SelfPlayer {
    pub fn new(variant: Variant, seed: u64) -> Self {
        let (mut spawner, mut episodes) = (Spawner::new(variant, seed), <[Episode; _]>::default());
        episodes.iter_mut().for_each(|episode| episode.start_game(&mut spawner));
        let book = Book::for_shape(variant.shape);
        Self { spawner, book, starts: Starts::new(variant.shape), episodes }
    }

    /// Plays until an episode ends, and learns from it if it is given parameters. `looked_up` sees the
    /// weights of each board that is weighed.
    pub fn play_episode(
        &mut self,
        weights: Weights,
        parameters: Option<&Hyperparameters>,
        mut looked_up: impl FnMut(&Indices),
    ) -> TrainingStats {
        let (mut played, mut has_ended) = (TrainingStats::default(), false);
        while !has_ended {
            for (number, best) in self.best_moves(weights, &mut looked_up).into_iter().enumerate() {
                let (episode, is_lost) = (&mut self.episodes[number], best.sum == NO_MOVE.sum);
                if !is_lost && episode.tile_sum < episode.end {
                    episode.path.push(best);
                    episode.spawn_on(best.board, &mut self.spawner);
                    played.moves += 1;
                    continue;
                }
                if let Some(parameters) = parameters {
                    let draw = self.spawner.fraction() as f32;
                    learn(weights, parameters, &episode.path, logistic(best.sum), draw);
                }
                played = played + self.start_next(number, is_lost);
                has_ended = true;
            }
        }
        played
    }

    /// Replaces an episode that has ended, and counts it if it ended a whole game.
    fn start_next(&mut self, number: usize, is_lost: bool) -> TrainingStats {
        let episode = &mut self.episodes[number];
        // A bitboard cannot hold 65536, so a game that gets near it is left unfinished.
        let goes_on = !is_lost && episode.tile_sum < MAX_TILE_SUM;
        if goes_on && episode.is_natural {
            self.starts.keep(episode.position, &mut self.spawner);
        }
        let mut ended = TrainingStats::default();
        let next = match number {
            0 if goes_on => Some((episode.position, true)),
            0 => {
                ended.games = 1;
                ended.total_score = episode.position.score_from_twos() - 4 * episode.fours;
                None
            }
            _ => self.starts.draw(&mut self.spawner),
        };
        match next {
            Some(start) => episode.start(start),
            None => episode.start_game(&mut self.spawner),
        }
        ended
    }

    #[inline(always)]
    fn best_moves(
        &self,
        weights: Weights,
        mut looked_up: impl FnMut(&Indices),
    ) -> [Visit; EPISODES] {
        let mut slides = Slides::<{ 4 * EPISODES }>::new();
        let mut in_book = [None; EPISODES];
        for (number, episode) in self.episodes.iter().enumerate() {
            slides.add(weights.layout.shape, episode.position, number);
            in_book[number] = self.book.and_then(|book| book.lookup(episode.position));
        }
        let (mut best, mut best_values) = ([NO_MOVE; EPISODES], [-1.0; EPISODES]);
        pipeline(
            slides.boards().len(),
            #[inline(always)]
            |slide, indices: &mut Indices| {
                locate(weights.layout, slides.boards()[slide], indices);
                weights.prepare_to_sum(indices);
            },
            #[inline(always)]
            |slide, indices| {
                looked_up(indices);
                let visit = Visit { board: slides.boards()[slide], sum: weights.sum(indices) };
                let owner = slides.owner(slide);
                let is_better = in_book[owner].map_or(visit.sum > best[owner].sum, |lookup| {
                    let value = lookup.value_or_estimate(visit.board, logistic(visit.sum).into());
                    let is_better = value > best_values[owner];
                    best_values[owner] = value.max(best_values[owner]);
                    is_better
                });
                best[owner] = select_unpredictable(is_better, visit, best[owner]);
            },
        );
        best
    }
}
