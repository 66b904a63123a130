use std::collections::BTreeMap;
use std::fmt;

use indicatif::HumanCount;
use serde::Serialize;

use crate::game::{BudgetFields, Game, Playout, Sample, Tally};
use crate::twenty48::{Rules, Twenty48};

/// Rates always run up to this tile, so that scripts find the usual keys even when they are 0.
const LEAST_LISTED_TILE: u64 = 32768;

/// What was measured, and how.
#[derive(Serialize)]
pub struct Conditions {
    pub game: &'static str,
    pub bot: &'static str,
    pub budget: BudgetFields,
    pub rules: Rules,
    /// A string, since JavaScript loses integers above 2^53.
    pub seed: String,
    pub threads: usize,
    pub seconds: f64,
    pub interrupted: bool,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    conditions: Conditions,
    games: usize,
    mean_score: f64,
    ci95: Option<f64>,
    min_score: f64,
    max_score: f64,
    /// The share of games that reached each tile.
    tile_rates: BTreeMap<u64, f64>,
    moves: u64,
    moves_per_second: f64,
    nodes_per_second: f64,
    expanded_per_second: f64,
}

/// The games that have finished.
#[derive(Default)]
pub struct Results {
    scores: Vec<f64>,
    total_score: u64,
    games_by_largest_tile: BTreeMap<u64, usize>,
    moves: u64,
    tally: Tally,
}

impl Results {
    pub fn add(&mut self, game: &Playout<Twenty48>) {
        self.scores.push(game.end.score() as f64);
        self.total_score += game.end.score();
        *self.games_by_largest_tile.entry(game.end.board().largest_tile()).or_default() += 1;
        self.moves += game.moves;
        self.tally += game.tally;
    }

    pub fn mean_so_far(&self) -> f64 {
        self.total_score as f64 / self.scores.len() as f64
    }

    pub fn report(mut self, conditions: Conditions) -> Option<Report> {
        // Sorted, the sums round the same way whichever thread finished first.
        self.scores.sort_by(f64::total_cmp);
        let Sample { mean, ci95 } = Sample::of(&self.scores)?;
        let games = self.scores.len();
        let largest = LEAST_LISTED_TILE.max(*self.games_by_largest_tile.keys().next_back()?);
        let rate = |tile| {
            self.games_by_largest_tile.range(tile..).map(|(_, count)| count).sum::<usize>() as f64
                / games as f64
        };
        let per_second = |count: u64| count as f64 / conditions.seconds;
        Some(Report {
            games,
            mean_score: mean,
            ci95,
            min_score: *self.scores.first()?,
            max_score: *self.scores.last()?,
            tile_rates: (2..=largest.ilog2())
                .map(|exponent| 1 << exponent)
                .map(|tile| (tile, rate(tile)))
                .collect(),
            moves: self.moves,
            moves_per_second: per_second(self.moves),
            nodes_per_second: per_second(self.tally.nodes),
            expanded_per_second: per_second(self.tally.expanded),
            conditions,
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let whole = |number: f64| HumanCount(number.round() as u64);
        let Conditions { bot, rules, seed, threads, seconds, interrupted, .. } = &self.conditions;
        let cut_short = if *interrupted { " (interrupted, which favours short games)" } else { "" };
        writeln!(out, "bot         {bot} on {}×{}", rules.rows, rules.cols)?;
        writeln!(out, "games       {} from seed {seed}{cut_short}", self.games)?;
        let interval =
            self.ci95.map(|half| format!(" ± {} (95%)", whole(half))).unwrap_or_default();
        writeln!(out, "mean score  {}{interval}", whole(self.mean_score))?;
        writeln!(out, "range       {} to {}", whole(self.min_score), whole(self.max_score))?;

        let always = self.tile_rates.values().filter(|&&rate| rate == 1.0).count();
        let telling =
            self.tile_rates.iter().skip(always.saturating_sub(1)).filter(|&(_, &rate)| rate > 0.0);
        let rates: Vec<_> =
            telling.map(|(tile, rate)| format!("{tile} in {:.1}%", 100.0 * rate)).collect();
        writeln!(out, "reached     {}", rates.join(", "))?;
        writeln!(out, "time        {seconds:.2} s, threads: {threads}")?;
        write!(
            out,
            "per second  {} moves, {} nodes, {} positions expanded",
            whole(self.moves_per_second),
            whole(self.nodes_per_second),
            whole(self.expanded_per_second)
        )
    }
}
