//! A run of 2048's trainer, for the `train` command and the job.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tilewright_2048::Rules;
use tilewright_2048::learning::{Trainer, TrainingStats};
use tilewright_core::{Bounded, Executor};

use crate::numbers::grouped;

/// The size of a model's file.
pub type MaxBytes = Bounded<1_000_000, 1_000_000_000>;

/// The same as the built-in model's limit.
pub const DEFAULT_BYTES: MaxBytes = MaxBytes::of::<8_000_000>();
/// A point on the learning curve stands for this share of the run, within these bounds.
const POINTS: u32 = 20;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

/// The whole games of one interval of training.
#[derive(Clone, Serialize, Deserialize)]
pub struct Point {
    /// When the interval ended.
    pub seconds: f64,
    /// How many were finished.
    pub games: u64,
    /// Over those games.
    pub mean_score: f64,
}

/// How far a run has come. Its JSON is a job's checkpoint, beside the trainer's own.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Training {
    /// The learning curve.
    pub curve: Vec<Point>,
    /// Spent in training, without checkpoints.
    pub time: Duration,
    /// Played in this run.
    pub moves: u64,
}

impl Training {
    /// Whether its time is up, or it was cancelled.
    pub fn is_over(&self, planned: Duration, executor: &dyn Executor) -> bool {
        self.time >= planned || executor.is_cancelled()
    }

    /// Trains for one point of the curve, and gives it unless no game was finished.
    pub fn train_interval(
        &mut self,
        trainer: &mut Trainer,
        (planned, seed): (Duration, u64),
        executor: &dyn Executor,
    ) -> Option<&Point> {
        let length = (planned / POINTS).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        let (start, length) = (Instant::now(), length.min(planned.saturating_sub(self.time)));
        let left = 1.0 - self.time.div_duration_f32(planned);
        let TrainingStats { moves, games, total_score } =
            trainer.train(executor, seed, left, &|| start.elapsed() < length);
        (self.time, self.moves) = (self.time + start.elapsed(), self.moves + moves);
        let mean_score = (games > 0).then(|| total_score as f64 / games as f64)?;
        self.curve.push(Point { seconds: self.time.as_secs_f64(), games, mean_score });
        self.curve.last()
    }

    /// Of a finished run, and the model's file that it made.
    pub fn report(self, trainer: &Trainer, executor: &dyn Executor, model: &[u8]) -> Report {
        let seconds = self.time.as_secs_f64();
        let Rules { rows, cols, four_probability, .. } = trainer.rules();
        Report {
            rows,
            cols,
            four_probability,
            threads: executor.size(),
            seconds,
            interrupted: executor.is_cancelled(),
            moves: self.moves,
            moves_per_second: if self.moves == 0 { 0.0 } else { self.moves as f64 / seconds },
            total_moves: trainer.played.moves,
            model_bytes: model.len(),
            curve: self.curve,
        }
    }
}

/// A run's figures, as JSON or as a table.
#[derive(Serialize)]
pub struct Report {
    /// The shorter side of the board.
    pub rows: usize,
    /// The longer side.
    pub cols: usize,
    /// The chance that a spawn is a 4.
    pub four_probability: f64,
    /// How many trained at once.
    pub threads: usize,
    /// Spent in training, without checkpoints.
    pub seconds: f64,
    /// Whether it was cut short.
    pub interrupted: bool,
    /// Played in this run.
    pub moves: u64,
    /// Over all threads.
    pub moves_per_second: f64,
    /// With those of earlier runs on the same checkpoint.
    pub total_moves: u64,
    /// The size of the model's file.
    pub model_bytes: usize,
    /// The learning curve.
    pub curve: Vec<Point>,
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (bar, mean) =
            ("█".repeat(self.mean_score as usize / 10_000), grouped(self.mean_score as u64));
        write!(out, "{:>7.0} s {:>9} over {:>5} games  {bar}", self.seconds, mean, self.games)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cut_short = if self.interrupted { " (interrupted)" } else { "" };
        writeln!(out, "time        {:.0} s{cut_short}, threads: {}", self.seconds, self.threads)?;
        let (moves, rate) = (grouped(self.total_moves), grouped(self.moves_per_second as u64));
        writeln!(out, "moves       {moves} in all, {rate} a second")?;
        if let Some(Point { games, mean_score, .. }) = self.curve.last() {
            writeln!(
                out,
                "mean score  {} over the last {games} training games",
                grouped(*mean_score as u64)
            )?;
        }
        write!(out, "model       {} bytes", grouped(self.model_bytes as u64))
    }
}
