//! How a strategy fares under some rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use tilewright_blocks::{Clear, Points, Rules, Spin};
use tilewright_core::{Executor, Game, Stopped};

use super::estimate::Estimate;
use super::strategy::Policy;

const GAMES: usize = 60;
pub const SOURCES: [&str; 6] =
    ["rows", "spin", "back_to_back", "combo", "perfect_clear", "per_piece"];

/// One game.
#[derive(Default)]
struct GameStats {
    score: f64,
    pieces: f64,
    has_survived: bool,
    by_source: [f64; SOURCES.len()],
    /// The points of moves that cleared, but for what any move earns.
    for_clearing: f64,
    /// By the rows in a clear: how many rows went that way.
    rows: BTreeMap<u32, f64>,
    plain_pay: BTreeMap<u32, f64>,
}

impl GameStats {
    fn add(&mut self, (clear, points): (Clear, Points), level: u64) {
        let Points { rows, spin, back_to_back, combo, perfect_clear, per_piece } = points;
        let amounts = [rows, spin, back_to_back, combo, perfect_clear, per_piece];
        self.by_source.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount as f64);
        self.pieces += 1.0;
        let size = u32::from(clear.rows);
        if size > 0 {
            self.for_clearing += (points.total() - per_piece) as f64;
            *self.rows.entry(size).or_default() += f64::from(size);
        }
        if size > 0 && clear.spin == Spin::None {
            let pay = self.plain_pay.entry(size).or_default();
            *pay = pay.max((rows + back_to_back) as f64 / level as f64 / f64::from(size));
        }
    }
}

#[derive(Serialize)]
pub struct Record {
    pub games: usize,
    pub score: Estimate,
    pub score_per_piece: Estimate,
    pub lines: Estimate,
    /// The games that reached the piece limit, and the 95% interval of their share.
    pub survived: usize,
    pub survival_interval: [f64; 2],
    /// The share of its points from each source.
    pub points: BTreeMap<&'static str, Estimate>,
    pub share_for_clearing: Estimate,
    /// The share of its rows that it cleared so many at once.
    pub rows_by_clear: BTreeMap<u32, Estimate>,
    /// By the rows in a clear with no spin: the most that it was seen to pay a row, at level 1.
    #[serde(skip)]
    pub plain_pay: BTreeMap<u32, f64>,
    /// In the order of the seeds.
    #[serde(skip)]
    pub scores: Vec<f64>,
}

impl Record {
    /// Plays the games from that seed on.
    pub fn of(
        policy: &Policy,
        arena: (&Arc<Rules>, u64),
        seed: u64,
        executor: &dyn Executor,
    ) -> Result<Self, Stopped> {
        let games = executor.map(GAMES, |game, control| {
            let mut stats = GameStats::default();
            let seed = seed.wrapping_add(game as u64);
            let [_, end] = policy.play(arena, seed, control, |_, level, game| {
                game.last_clear().into_iter().for_each(|last| stats.add(last, level));
            })?;
            Ok(GameStats {
                score: end.score() as f64,
                has_survived: !end.has_topped_out(),
                ..stats
            })
        })?;
        let ratio = |of: &dyn Fn(&GameStats) -> (f64, f64)| Estimate::ratio(games.iter().map(of));
        let all_points = |game: &GameStats| game.by_source.iter().sum::<f64>();
        let share_of_size = |&size: &u32| {
            (
                size,
                ratio(&|game| {
                    (game.rows.get(&size).map_or(0.0, |rows| *rows), game.rows.values().sum())
                }),
            )
        };
        let mut sizes: Vec<_> = games.iter().flat_map(|game| game.rows.keys().copied()).collect();
        sizes.sort();
        sizes.dedup();
        let survived = games.iter().filter(|game| game.has_survived).count();
        Ok(Self {
            games: GAMES,
            score: Estimate::of(games.iter().map(|game| game.score)),
            score_per_piece: ratio(&|game| (game.score, game.pieces)),
            lines: Estimate::of(
                games.iter().map(|game| game.rows.values().fold(0.0, |sum, rows| sum + rows)),
            ),
            survived,
            survival_interval: wilson_interval(survived as f64, GAMES as f64),
            points: (0..)
                .zip(SOURCES)
                .map(|(place, name)| {
                    (name, ratio(&|game| (game.by_source[place], all_points(game))))
                })
                .collect(),
            share_for_clearing: ratio(&|game| (game.for_clearing, all_points(game))),
            rows_by_clear: sizes.iter().map(share_of_size).collect(),
            plain_pay: highest_pay(games.iter().map(|game| &game.plain_pay)),
            scores: games.iter().map(|game| game.score).collect(),
        })
    }

    /// The place of the game with the median score.
    pub fn typical_game(&self) -> usize {
        let mut order: Vec<_> = (0..self.scores.len()).collect();
        order.sort_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]));
        order[order.len() / 2]
    }
}

pub fn highest_pay<'a>(seen: impl Iterator<Item = &'a BTreeMap<u32, f64>>) -> BTreeMap<u32, f64> {
    let mut highest = BTreeMap::new();
    for (&size, &pay) in seen.flatten() {
        highest.entry(size).and_modify(|own: &mut f64| *own = own.max(pay)).or_insert(pay);
    }
    highest
}

/// Unlike the normal one, it is not empty when every game goes the same way.
fn wilson_interval(successes: f64, trials: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let reach = Z * (successes * (trials - successes) / trials + Z * Z / 4.0).sqrt();
    [-reach, reach]
        .map(|offset| ((successes + Z * Z / 2.0 + offset) / (trials + Z * Z)).clamp(0.0, 1.0))
}
