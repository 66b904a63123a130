use std::fmt;

use indicatif::HumanCount;
use serde::Serialize;

use super::subject::Subject;
use crate::game::{BudgetFields, Playout, Sample, Tally};

/// What was measured, and how.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Conditions<G: Subject> {
    pub game: &'static str,
    pub bot: &'static str,
    pub budget: BudgetFields,
    pub rules: G::Rules,
    /// The moves, or pieces, after which a game was stopped.
    pub max_moves: Option<u64>,
    /// A string, since JavaScript loses integers above 2^53.
    pub seed: String,
    pub threads: usize,
    pub seconds: f64,
    pub interrupted: bool,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Report<G: Subject> {
    #[serde(flatten)]
    conditions: Conditions<G>,
    games: usize,
    mean_score: f64,
    ci95: Option<f64>,
    min_score: f64,
    max_score: f64,
    #[serde(flatten)]
    figures: G::Figures,
    moves: u64,
    moves_per_second: f64,
    nodes_per_second: f64,
    expanded_per_second: f64,
}

/// The games that have finished.
pub struct Results<G: Subject> {
    scores: Vec<f64>,
    total_score: f64,
    endings: Vec<G::Ending>,
    moves: u64,
    tally: Tally,
}

impl<G: Subject> Results<G> {
    pub fn new() -> Self {
        Self {
            scores: Vec::new(),
            total_score: 0.0,
            endings: Vec::new(),
            moves: 0,
            tally: Tally::default(),
        }
    }

    pub fn add(&mut self, game: &Playout<G>) {
        self.scores.push(game.end.score() as f64);
        self.total_score += game.end.score() as f64;
        self.endings.push(game.end.ending());
        self.moves += game.moves;
        self.tally += game.tally;
    }

    pub fn mean_so_far(&self) -> f64 {
        self.total_score / self.scores.len() as f64
    }

    pub fn report(mut self, conditions: Conditions<G>) -> Option<Report<G>> {
        // Sorted, the sums round the same way whichever thread finished first.
        self.scores.sort_by(f64::total_cmp);
        self.endings.sort();
        let Sample { mean, ci95 } = Sample::of(&self.scores)?;
        let per_second = |count: u64| count as f64 / conditions.seconds;
        Some(Report {
            games: self.scores.len(),
            mean_score: mean,
            ci95,
            min_score: *self.scores.first()?,
            max_score: *self.scores.last()?,
            figures: G::figures(&self.endings)?,
            moves: self.moves,
            moves_per_second: per_second(self.moves),
            nodes_per_second: per_second(self.tally.nodes),
            expanded_per_second: per_second(self.tally.expanded),
            conditions,
        })
    }
}

fn whole(number: f64) -> HumanCount {
    HumanCount(number.round() as u64)
}

pub fn with_interval(mean: f64, ci95: Option<f64>) -> String {
    let interval = ci95.map(|half| format!(" ± {} (95%)", whole(half))).unwrap_or_default();
    format!("{}{interval}", whole(mean))
}

impl<G: Subject> fmt::Display for Report<G> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Conditions { bot, rules, max_moves, seed, threads, seconds, interrupted, .. } =
            &self.conditions;
        let limit = max_moves
            .map(|most| format!(", of at most {} moves", HumanCount(most)))
            .unwrap_or_default();
        let cut_short = if *interrupted { " (interrupted, which favours short games)" } else { "" };
        writeln!(out, "bot         {bot} on {}", G::size(rules))?;
        writeln!(out, "games       {} from seed {seed}{limit}{cut_short}", self.games)?;
        writeln!(out, "mean score  {}", with_interval(self.mean_score, self.ci95))?;
        writeln!(out, "range       {} to {}", whole(self.min_score), whole(self.max_score))?;
        writeln!(out, "{}", G::table(&self.figures))?;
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
