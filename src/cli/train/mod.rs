//! `tilewright train`

mod report;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};

use self::report::{Curve, Report};
use super::files::{self, Destination};
use super::flags::{Threads, thread_count};
use super::{Failure, interrupt, print, print_json};
use crate::game::{Alarm, Bounded};
use crate::twenty48::Rules;
use crate::twenty48::learning::Trainer;

/// A point on the learning curve stands for this share of the run, within these bounds.
const POINTS: u32 = 20;
const SHORTEST_STRETCH: Duration = Duration::from_secs(1);
const LONGEST_STRETCH: Duration = Duration::from_secs(60);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(600);

#[derive(Subcommand)]
pub enum Train {
    /// Train a network for the learned bot, on 4×4
    #[command(name = "2048")]
    Twenty48(Flags),
}

#[derive(Args)]
pub struct Flags {
    /// How long to train; with 0, a checkpoint is only packed
    #[arg(long, value_name = "N")]
    seconds: Bounded<0, 100_000_000>,
    /// Where to write the model, which --model loads
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Resume from this file if it exists, and save to it every ten minutes and at the end
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The chance that a spawn is a 4 [default: the checkpoint's, or 0.1]
    #[arg(long, value_name = "P")]
    four_probability: Option<f64>,
    /// Prune and round the model until its file is no larger than this
    #[arg(long, value_name = "N", default_value = "8000000")]
    max_bytes: Bounded<1_000_000, 1_000_000_000>,
    /// Fixes the chance of the training games, which are unlike any that a served seed gives
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "T")]
    threads: Option<Threads>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(flags) = self;
        let out = Destination::new(&flags.out)?;
        let checkpoint = flags.checkpoint.as_deref().map(Destination::new).transpose()?;
        if checkpoint.as_ref() == Some(&out) {
            return Err(Failure::BadInput("--out and --checkpoint must be different files".into()));
        }
        let mut trainer = flags.trainer()?;
        let (threads, interrupt) = (thread_count(flags.threads), interrupt::flag()?);

        let (curve, last_checkpoint) = flags.train(&mut trainer, checkpoint, threads, interrupt);
        curve.show("packing the model; a second Ctrl-C discards it");
        let model = trainer.pack(flags.max_bytes.get() as usize, threads);
        out.save(|file| file.write_all(&model))?;
        last_checkpoint?;

        let report =
            Report::new(curve, &trainer, threads, model.len(), interrupt.load(Ordering::Relaxed));
        if flags.json { print_json(&report) } else { print(report) }
    }
}

impl Flags {
    fn trainer(&self) -> Result<Trainer, Failure> {
        let four_probability = self.four_probability.unwrap_or(Rules::STANDARD.four_probability);
        Rules { four_probability, ..Rules::STANDARD }.checked()?;
        let Some(path) = self.checkpoint.as_deref().filter(|path| path.exists()) else {
            return match self.seconds.get() {
                0 => Err(Failure::BadInput("--seconds 0 needs a --checkpoint that exists".into())),
                _ => Ok(Trainer::new(four_probability)),
            };
        };
        let trainer = files::load(path, Trainer::read_checkpoint)?;
        match self.four_probability {
            Some(asked) if asked != trainer.four_probability => Err(Failure::BadInput(format!(
                "--four-probability is {asked}, but the checkpoint was trained for {}",
                trainer.four_probability
            ))),
            _ => Ok(trainer),
        }
    }

    /// A checkpoint that cannot be written ends the training, so that the model at least is saved.
    fn train(
        &self,
        trainer: &mut Trainer,
        checkpoint: Option<Destination>,
        threads: usize,
        interrupt: &AtomicBool,
    ) -> (Curve, Result<(), Failure>) {
        let time = Duration::from_secs(self.seconds.get());
        let stretch = (time / POINTS).clamp(SHORTEST_STRETCH, LONGEST_STRETCH);
        let (mut curve, mut next_checkpoint) = (Curve::new(time), CHECKPOINT_INTERVAL);
        curve.show(if trainer.played.moves == 0 { "from the start" } else { "resumed" });
        let is_over = |curve: &Curve| curve.time() >= time || interrupt.load(Ordering::Relaxed);
        while !is_over(&curve) {
            let start = Instant::now();
            let alarm = Alarm {
                deadline: Some(start + stretch.min(time - curve.time())),
                interrupt: Some(interrupt),
                helpers: 0,
            };
            let left = 1.0 - curve.time().div_duration_f32(time);
            let played = trainer.train(threads, self.seed, left, &alarm);
            curve.add(start.elapsed(), played);
            if let Some(checkpoint) = &checkpoint
                && (curve.time() >= next_checkpoint || is_over(&curve))
            {
                next_checkpoint += CHECKPOINT_INTERVAL;
                if let Err(failure) = checkpoint.save(|file| trainer.write_checkpoint(file)) {
                    return (curve, Err(failure));
                }
            }
        }
        (curve, Ok(()))
    }
}
