//! How much a strategy earns, in points or in rows of attack, and how.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tilewright_blocks::{Clear, Points};

use super::estimate::Estimate;
use super::way::Way;

pub const SOURCES: [&str; 6] =
    ["rows", "spin", "back_to_back", "combo", "perfect_clear", "per_piece"];

/// Of one game.
#[derive(Clone, Default)]
pub struct GameEarnings {
    pieces: f64,
    by_source: [f64; SOURCES.len()],
    by_way: BTreeMap<Way, f64>,
}

impl GameEarnings {
    pub fn add(&mut self, (clear, points): (Clear, Points)) {
        let Points { rows, spin, back_to_back, combo, perfect_clear, per_piece } = points;
        let amounts = [rows, spin, back_to_back, combo, perfect_clear, per_piece];
        self.by_source.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount as f64);
        for (way, amount) in Way::split((clear, points)) {
            *self.by_way.entry(way).or_default() += amount as f64;
        }
        self.pieces += 1.0;
    }

    fn for_clearing(&self) -> f64 {
        let ways = self.by_way.iter().filter(|(way, _)| way.is_disjoint() && way.clears_rows());
        // An empty sum would be −0.
        ways.fold(0.0, |sum, (_, amount)| sum + amount)
    }

    pub fn total(&self) -> f64 {
        self.by_source.iter().sum()
    }
}

/// Of many games.
#[derive(Clone, Serialize)]
pub struct Earnings {
    #[serde(rename = "score")]
    pub total: Estimate,
    #[serde(rename = "score_per_piece")]
    pub per_piece: Estimate,
    /// The share from each source.
    #[serde(rename = "points")]
    pub sources: BTreeMap<&'static str, Estimate>,
    pub share_for_clearing: Estimate,
    /// The share from each way.
    pub ways: BTreeMap<Way, Estimate>,
    /// How many ways, each with an equal share, would be as varied: the exponential of the shares' entropy.
    pub variety: f64,
    /// In the order of the seeds.
    #[serde(skip)]
    games: Vec<GameEarnings>,
}

impl Earnings {
    pub fn of(games: &[&GameEarnings]) -> Self {
        let share = |of: &dyn Fn(&GameEarnings) -> f64| {
            Estimate::ratio(games.iter().map(|game| (of(game), game.total())))
        };
        let ways: BTreeSet<_> = games.iter().flat_map(|game| game.by_way.keys()).collect();
        let of_way = |way| share(&|game| game.by_way.get(way).copied().unwrap_or(0.0));
        let ways: BTreeMap<_, _> = ways.into_iter().map(|way| (*way, of_way(way))).collect();
        let disjoint = ways.iter().filter(|(way, _)| way.is_disjoint());
        let entropy: f64 = disjoint.map(|(_, share)| -share.mean * share.mean.ln()).sum();
        Self {
            total: Estimate::of(games.iter().map(|game| game.total())),
            per_piece: Estimate::ratio(games.iter().map(|game| (game.total(), game.pieces))),
            sources: (0..)
                .zip(SOURCES)
                .map(|(place, name)| (name, share(&|game| game.by_source[place])))
                .collect(),
            share_for_clearing: share(&GameEarnings::for_clearing),
            variety: if ways.is_empty() { 0.0 } else { entropy.exp() },
            ways,
            games: games.iter().copied().cloned().collect(),
        }
    }

    pub fn share_from(&self, way: Way) -> Estimate {
        self.ways.get(&way).copied().unwrap_or_default()
    }

    /// The way with the largest share.
    pub fn main_way(&self) -> Option<(Way, Estimate)> {
        let disjoint = self.ways.iter().filter(|(way, _)| way.is_disjoint());
        disjoint.max_by(|a, b| a.1.mean.total_cmp(&b.1.mean)).map(|(way, share)| (*way, *share))
    }

    /// They are of the same games, which narrows the interval.
    pub fn share_of(&self, other: &Self) -> Estimate {
        Estimate::ratio(self.games.iter().zip(&other.games).map(|(a, b)| (a.total(), b.total())))
    }

    /// The place of the game with the median total, among those that earned in that way if one is given.
    pub fn typical_game(&self, way: Option<Way>) -> usize {
        let shows =
            |&game: &usize| way.is_none_or(|way| self.games[game].by_way.contains_key(&way));
        let mut order: Vec<_> = (0..self.games.len()).filter(shows).collect();
        order.sort_by(|&a, &b| self.games[a].total().total_cmp(&self.games[b].total()));
        order.get(order.len() / 2).copied().unwrap_or(0)
    }
}
