use std::fmt;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar};
use serde::Serialize;

use crate::cli::progress;
use crate::twenty48::learning::{Played, Trainer};

/// The fresh games of one stretch of training.
#[derive(Serialize)]
struct Point {
    /// When the stretch ended.
    seconds: f64,
    games: u64,
    mean_score: f64,
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (bar, mean) =
            ("█".repeat(self.mean_score as usize / 10_000), HumanCount(self.mean_score as u64));
        write!(
            out,
            "{:>7.0} s {:>9} over {:>5} games  {bar}",
            self.seconds,
            mean.to_string(),
            self.games
        )
    }
}

/// The learning curve, drawn on a terminal as it grows.
pub struct Curve {
    points: Vec<Point>,
    time: Duration,
    moves: u64,
    progress: ProgressBar,
}

impl Curve {
    pub fn new(planned: Duration) -> Self {
        let progress = progress::bar(planned.as_secs(), "seconds");
        Self { points: Vec::new(), time: Duration::ZERO, moves: 0, progress }
    }

    /// The time spent in training, without checkpoints.
    pub fn time(&self) -> Duration {
        self.time
    }

    pub fn add(&mut self, time: Duration, Played { moves, games, total_score }: Played) {
        self.time += time;
        self.moves += moves;
        let point = Point {
            seconds: self.time.as_secs_f64(),
            games,
            mean_score: total_score as f64 / games as f64,
        };
        self.progress.println(point.to_string());
        self.progress.set_position(self.time.as_secs());
        self.points.push(point);
    }

    pub fn show(&self, activity: &'static str) {
        self.progress.set_message(activity);
    }
}

#[derive(Serialize)]
pub struct Report {
    four_probability: f64,
    threads: usize,
    seconds: f64,
    interrupted: bool,
    moves: u64,
    moves_per_second: f64,
    /// With those of earlier runs on the same checkpoint.
    total_moves: u64,
    model_bytes: usize,
    curve: Vec<Point>,
}

impl Report {
    pub fn new(
        curve: Curve,
        trainer: &Trainer,
        threads: usize,
        model_bytes: usize,
        interrupted: bool,
    ) -> Self {
        curve.progress.finish_and_clear();
        let seconds = curve.time.as_secs_f64();
        Self {
            four_probability: trainer.four_probability,
            threads,
            seconds,
            interrupted,
            moves: curve.moves,
            moves_per_second: if curve.moves == 0 { 0.0 } else { curve.moves as f64 / seconds },
            total_moves: trainer.played.moves,
            model_bytes,
            curve: curve.points,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cut_short = if self.interrupted { " (interrupted)" } else { "" };
        writeln!(out, "time        {:.0} s{cut_short}, threads: {}", self.seconds, self.threads)?;
        let (moves, rate) =
            (HumanCount(self.total_moves), HumanCount(self.moves_per_second as u64));
        writeln!(out, "moves       {moves} in all, {rate} a second")?;
        if let Some(Point { games, mean_score, .. }) = self.curve.last() {
            writeln!(
                out,
                "mean score  {} over the last {games} training games",
                HumanCount(*mean_score as u64)
            )?;
        }
        write!(out, "model       {} bytes", HumanCount(self.model_bytes as u64))
    }
}
