//! `tilewright train`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use indicatif::ProgressBar;
use tilewright_2048::Setup;
use tilewright_2048::learning::Trainer;
use tilewright_core::{Bounded, Executor, ThreadExecutor};
use tilewright_lab::train::{DEFAULT_BYTES, MaxBytes, Training};

use super::checkpoints::Checkpoints;
use super::files;
use super::flags::{RunFlags, SeedFlag};
use super::{Failure, interrupt, progress};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(600);

#[derive(Subcommand)]
pub enum Train {
    /// Train a network for the learned bot, on a board of up to 4×4
    #[command(name = "2048")]
    Twenty48(Flags),
}

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help(
    "Fixes the chance of the training games, which are unlike any that a served seed gives"
)))]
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
    /// The side of a square board, from 2 to 4 [default: the checkpoint's, or 4]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// With --cols, in place of --size
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    /// With --rows, in place of --size
    #[arg(long, value_name = "N")]
    cols: Option<usize>,
    /// The chance that a spawn is a 4 [default: the checkpoint's, or 0.1]
    #[arg(long, value_name = "P")]
    four_probability: Option<f64>,
    /// Prune and round the model until its file is no larger than this [default: 8000000]
    #[arg(long, value_name = "N")]
    max_bytes: Option<MaxBytes>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(flags) = self;
        let (out, checkpoints) =
            Checkpoints::beside(&flags.out, flags.checkpoint.as_deref(), CHECKPOINT_INTERVAL)?;
        let mut trainer = flags.trainer()?;
        let (executor, bar) = (
            interrupt::executor(flags.run.threads)?,
            progress::bar(flags.seconds.get(), "seconds"),
        );

        let mut training = Training::default();
        let last_checkpoint =
            flags.train((&mut training, &mut trainer), checkpoints, &executor, &bar);
        bar.set_message("packing the model; a second Ctrl-C discards it");
        let model = trainer.pack(
            flags.max_bytes.unwrap_or(DEFAULT_BYTES).get() as usize,
            &ThreadExecutor::new(executor.count),
        );
        bar.finish_and_clear();
        out.save(|file| file.write_all(&model))?;
        last_checkpoint?;

        let report = training.report(&trainer, &executor, &model);
        flags.run.print(&report)
    }
}

impl Flags {
    fn trainer(&self) -> Result<Trainer, Failure> {
        let Self { size, rows, cols, four_probability, .. } = *self;
        let (rules, _) =
            Setup { size, rows, cols, four_probability, ..Setup::default() }.checked()?;
        let Some(path) = self.checkpoint.as_deref().filter(|path| path.exists()) else {
            return match self.seconds.get() {
                0 => Err(Failure::BadInput("--seconds 0 needs a --checkpoint that exists".into())),
                _ => Ok(Trainer::new(&rules)?),
            };
        };
        let trainer = files::load(path, Trainer::read_checkpoint)?;
        let trained = trainer.rules();
        let sides = [rules.rows.min(rules.cols), rules.rows.max(rules.cols)];
        if size.or(rows).is_some() && sides != [trained.rows, trained.cols] {
            return Err(Failure::BadInput(format!(
                "the board is {}×{}, but the checkpoint was trained for {}×{}",
                rules.rows, rules.cols, trained.rows, trained.cols
            )));
        }
        match four_probability {
            Some(asked) if asked != trained.four_probability => Err(Failure::BadInput(format!(
                "--four-probability is {asked}, but the checkpoint was trained for {}",
                trained.four_probability
            ))),
            _ => Ok(trainer),
        }
    }

    fn train(
        &self,
        (training, trainer): (&mut Training, &mut Trainer),
        mut checkpoints: Checkpoints,
        executor: &dyn Executor,
        bar: &ProgressBar,
    ) -> Result<(), Failure> {
        let planned = Duration::from_secs(self.seconds.get());
        bar.set_message(if trainer.played.moves == 0 { "from the start" } else { "resumed" });
        while !training.is_over(planned, executor) {
            training
                .train_interval(trainer, (planned, self.seed.value), executor)
                .inspect(|point| bar.println(point.to_string()));
            bar.set_position(training.time.as_secs());
            checkpoints.save_if_due(training.is_over(planned, executor), |file| {
                trainer.write_checkpoint(file)
            })?;
        }
        Ok(())
    }
}
