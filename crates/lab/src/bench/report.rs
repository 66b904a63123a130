use std::fmt;

use serde::Serialize;
use tilewright_core::{Bot, BudgetFields, Sample};

use super::benchmarkable::Benchmarkable;
use super::game_record::GameRecord;
use super::runner::Bench;
use crate::numbers::{grouped, whole, with_interval};

/// How a benchmark's games were played.
#[derive(Serialize)]
pub struct Run {
    /// How many at once.
    pub threads: usize,
    /// For all of them.
    pub seconds: f64,
    /// Whether it was cut short.
    pub interrupted: bool,
}

/// What was measured, and how.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Conditions<G: Benchmarkable> {
    /// The game's name.
    pub game: &'static str,
    /// The bot's name.
    pub bot: &'static str,
    /// For each move.
    pub budget: BudgetFields,
    /// The rules in full.
    pub rules: G::Rules,
    /// The moves, or pieces, after which a game was stopped.
    pub max_moves: Option<u64>,
    /// The first game's.
    #[serde(with = "tilewright_core::as_text")]
    pub seed: u64,
    /// How the games were played.
    #[serde(flatten)]
    pub run: Run,
}

/// A bot's score and speed, as JSON or as a table.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Report<G: Benchmarkable> {
    /// What was measured, and how.
    #[serde(flatten)]
    pub conditions: Conditions<G>,
    /// How many were finished.
    pub games: usize,
    /// Over those games.
    pub mean_score: f64,
    /// Half the width of the mean's 95% interval. One game gives none.
    pub ci95: Option<f64>,
    /// The worst game's.
    pub min_score: f64,
    /// The best game's.
    pub max_score: f64,
    /// Those that are particular to the game.
    #[serde(flatten)]
    pub figures: G::Figures,
    /// In all games.
    pub moves: u64,
    /// Over all threads.
    pub moves_per_second: f64,
    /// Positions scored, over all threads.
    pub nodes_per_second: f64,
    /// Positions whose moves were generated, over all threads.
    pub expanded_per_second: f64,
}

impl<G: Benchmarkable> Bench<G> {
    /// `sample` is any game's start. No games give no report.
    pub fn report(&self, sample: &G, games: Vec<GameRecord<G>>, run: Run) -> Option<Report<G>> {
        let total = |of: fn(&GameRecord<G>) -> u64| games.iter().map(of).sum::<u64>();
        let (moves, nodes, expanded) =
            (total(|game| game.moves), total(|game| game.nodes), total(|game| game.expanded));
        let (mut scores, mut endings): (Vec<_>, Vec<_>) =
            games.into_iter().map(|game| (game.score as f64, game.ending)).unzip();
        // Sorted, the sums round the same way whichever thread finished first.
        scores.sort_by(f64::total_cmp);
        endings.sort();
        let Sample { mean, ci95 } = Sample::of(&scores)?;
        let per_second = |count: u64| count as f64 / run.seconds;
        Some(Report {
            games: scores.len(),
            mean_score: mean,
            ci95,
            min_score: *scores.first()?,
            max_score: *scores.last()?,
            figures: G::figures(&endings)?,
            moves,
            moves_per_second: per_second(moves),
            nodes_per_second: per_second(nodes),
            expanded_per_second: per_second(expanded),
            conditions: Conditions {
                game: G::NAME,
                bot: self.bot.info().name,
                budget: self.budget.into(),
                rules: sample.opening().rules,
                max_moves: self.max_moves,
                seed: self.seeds.first,
                run,
            },
        })
    }
}

impl<G: Benchmarkable> fmt::Display for Report<G> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Conditions { bot, rules, max_moves, seed, run, .. } = &self.conditions;
        let Run { threads, seconds, interrupted } = run;
        let limit = max_moves
            .map(|most| format!(", of at most {} moves", grouped(most)))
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
