//! `tilewright balance`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use tilewright_core::ThreadExecutor;
use tilewright_lab::balance::{self, MaxPieces, Settings, Verdict};

use super::files::Destination;
use super::flags::{RulesFlag, RunFlags, RunLengthFlags, SeedFlag, written_rules};
use super::{Failure, interrupt, progress};

#[derive(Subcommand)]
pub enum Balance {
    /// Compare the best play under some rules and their baseline, and look for faults. Exits 0 if balanced, 1 if exploitable and 3 if inconclusive
    Blocks(Flags),
}

#[derive(Args)]
#[command(mut_arg("json", |arg| arg.help(
    "Print the report as JSON, with the replays"
)))]
#[command(mut_arg("seconds", |arg| arg.help("Search for this long instead")))]
#[command(mut_arg("rounds", |arg| arg.help(
    "How many rounds to search; the result repeats on any number of threads [default: 20]"
)))]
pub struct Flags {
    #[command(flatten)]
    rules: RulesFlag,
    /// The rules before the change, in the same forms [default: the preset that --rules changes]
    #[arg(long, value_name = "PRESET|FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    run_length: RunLengthFlags,
    /// Stop each game after this many pieces [default: the rules' max_pieces, or 200]
    #[arg(long, value_name = "N")]
    max_pieces: Option<MaxPieces>,
    /// Write a self-contained HTML report, with plots and replays
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Balance {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let Self::Blocks(flags) = self;
        let rules = flags.rules.written()?;
        let run_length = flags.run_length.run_length(balance::Balance::DEFAULT_RUN)?;
        let baseline =
            flags.baseline.map(|value| written_rules("--baseline", &value)).transpose()?;
        let settings =
            Settings::new(&rules, baseline.as_ref(), flags.max_pieces, flags.seed.value)?;
        let page = flags.report.as_deref().map(Destination::new).transpose()?;

        let (mut test, executor) =
            (balance::Balance::new(settings), interrupt::executor(flags.run.threads)?);
        let bar = progress::bar_for(run_length.progress(test.spent()));
        test.run(run_length, &executor, |test| {
            bar.set_position(run_length.progress(test.spent()).done)
        });
        bar.set_message("measuring; a second Ctrl-C aborts");
        let report = test.report(&ThreadExecutor::new(executor.count)).expect("nothing stops it");
        bar.finish_and_clear();

        flags.run.print(&report)?;
        page.map(|page| page.save(|file| file.write_all(report.to_html().as_bytes())))
            .transpose()?;
        Ok(ExitCode::from(match report.verdict {
            Verdict::Balanced => 0,
            Verdict::Exploitable => 1,
            Verdict::Inconclusive => 3,
        }))
    }
}
