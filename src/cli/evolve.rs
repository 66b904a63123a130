//! `tilewright evolve`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use indicatif::HumanCount;
use serde_json::json;
use tilewright_blocks::patterns::Recipe;
use tilewright_core::{Executor, RunLength};
use tilewright_lab::evolution::{Evolution, MaxPatterns, MaxPieces, Settings, Trial};

use super::checkpoints::Checkpoints;
use super::files;
use super::flags::{RulesFlag, RunFlags, RunLengthFlags, SeedFlag, by_name};
use super::{Failure, interrupt, print, print_json, progress};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Subcommand)]
pub enum Evolve {
    /// Breed a player for the patterns bot, under any rules
    Blocks(Flags),
}

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help(
    "Fixes all chance. Its games are unlike those of any small seed of bench"
)))]
pub struct Flags {
    #[command(flatten)]
    rules: RulesFlag,
    #[command(flatten)]
    run_length: RunLengthFlags,
    /// Where to write the champion, which --model loads
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Resume from this file if it exists, and save to it every five seconds and at the end
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// guided, or original: eight players and one game a round
    #[arg(long, value_name = "NAME", default_value = "guided", value_parser = by_name::<Recipe>)]
    recipe: Recipe,
    /// Breed for the score of this many pieces [default: 500, unless the rules have max_pieces or end by overflow]
    #[arg(long, value_name = "N")]
    max_pieces: Option<MaxPieces>,
    /// The most patterns that a player may have [default: 48, or 40 in the original recipe]
    #[arg(long, value_name = "N")]
    max_patterns: Option<MaxPatterns>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Evolve {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Blocks(flags) = self;
        let run_length = flags.run_length.run_length(Evolution::DEFAULT_RUN)?;
        let mut evolution = flags.evolution()?;
        let (out, checkpoints) =
            Checkpoints::beside(&flags.out, flags.checkpoint.as_deref(), CHECKPOINT_INTERVAL)?;
        let executor = interrupt::executor(flags.run.threads)?;

        let bred = breed(&mut evolution, run_length, &executor, checkpoints);
        let champion = evolution.champion();
        out.save(|file| file.write_all(champion.to_file().as_bytes()))?;
        bred?;

        let (rounds, seconds) = evolution.spent();
        if flags.run.json {
            let mut report = json!(evolution.report());
            (report["threads"], report["interrupted"]) =
                (json!(executor.count), json!(executor.is_cancelled()));
            return print_json(&report);
        }
        let cut_short = if executor.is_cancelled() { " (interrupted)" } else { "" };
        let curve: Vec<_> = evolution.curve().iter().map(curve_line).collect();
        print(format_args!(
            "{}\n\n{champion}\n██ filled  ░░ empty\n{} rounds in {seconds:.0} s{cut_short}, threads: {}",
            curve.join("\n"),
            HumanCount(rounds),
            executor.count
        ))
    }
}

impl Flags {
    fn evolution(&self) -> Result<Evolution, Failure> {
        let rules = self.rules.written()?.resolve()?;
        let settings = Settings::new(
            &rules.set,
            self.max_pieces,
            (self.recipe, self.max_patterns),
            self.seed.value,
        );
        let Some(path) = self.checkpoint.as_deref().filter(|path| path.exists()) else {
            return Ok(Evolution::new(settings));
        };
        let evolution = files::load(path, Evolution::read_checkpoint)?;
        let (asked, saved) = (json!(settings), json!(evolution.settings()));
        match saved.as_object().into_iter().flatten().find(|&(name, own)| asked[name] != *own) {
            Some((name, own)) => Err(Failure::BadInput(format!(
                "the checkpoint was bred with another --{}: {own}",
                name.replace('_', "-")
            ))),
            None => Ok(evolution),
        }
    }
}

fn breed(
    evolution: &mut Evolution,
    run_length: RunLength,
    executor: &dyn Executor,
    mut checkpoints: Checkpoints,
) -> Result<(), Failure> {
    let run_length = run_length.after(evolution.spent());
    let bar = progress::bar_for(run_length.progress(evolution.spent()));
    let outcome = evolution.run(run_length, executor, |evolution| {
        bar.set_position(run_length.progress(evolution.spent()).done);
        evolution.curve().last().inspect(|trial| bar.set_message(summary(trial)));
        checkpoints.save_if_due(false, |file| evolution.write_checkpoint(file))
    });
    bar.finish_and_clear();
    outcome.and_then(|()| checkpoints.save_if_due(true, |file| evolution.write_checkpoint(file)))
}

fn summary(trial: &Trial) -> String {
    format!("score {:.0} ± {:.0}, {} patterns", trial.mean_score, trial.ci95, trial.patterns)
}

fn curve_line(trial: &Trial) -> String {
    let Trial { round, seconds, games, mean_lines, survived, .. } = trial;
    let limited = if *survived > 0 { format!(", {survived} to the limit") } else { String::new() };
    format!(
        "round {round:>6} {seconds:>6.1} s  {:<40} {mean_lines:>6.0} lines ({games} games{limited})",
        summary(trial)
    )
}
