//! `tilewright match`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use tilewright_core::{Bounded, Budget, Executor, SearchControl, for_each_seed};
use tilewright_lab::bench::Seeds;
use tilewright_lab::matches::{self, Contestant, Report};

use super::flags::{BudgetFlags, RunFlags, SeedFlag, written_rules};
use super::replay_file::ReplayFile;
use super::{Failure, interrupt, progress};

const DEFAULT_TIME: Duration = Duration::from_millis(20);
const BUDGET_HEADING: &str = "Budget (at most one; a command takes only a time)";

#[derive(Subcommand)]
pub enum Match {
    /// Play matches of blocks, with equal pieces and equal time
    Blocks(Flags),
}

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help("The first match's seed. Match i has seed S + i")))]
#[command(mut_arg("threads", |arg| arg.help(
    "How many matches to play at once [default: as many as leave each side a core]"
)))]
#[command(mut_arg("time_ms", |arg| arg.help(
    "Each side's milliseconds a piece [default: 20]"
).help_heading(BUDGET_HEADING)))]
#[command(mut_arg("depth", |arg| arg.help_heading(BUDGET_HEADING)))]
#[command(mut_arg("nodes", |arg| arg.help_heading(BUDGET_HEADING)))]
pub struct Flags {
    /// One of our bots, such as auto, or a command line that speaks the Tetris Bot Protocol
    first: String,
    /// Its opponent, in the same form
    second: String,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value = "10")]
    matches: Bounded<1, 1_000_000>,
    /// A preset, a JSON or TOML file, or JSON in place
    #[arg(long, value_name = "PRESET|FILE", default_value = "versus")]
    rules: PathBuf,
    /// Draw a match after this many pieces each
    #[arg(long, value_name = "N", default_value = "2000")]
    max_pieces: Bounded<1, 1_000_000>,
    #[command(flatten)]
    seed: SeedFlag,
    /// Write two replays for each match, one a line: the first side's, and then the second's
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl Flags {
    fn terms(&self) -> Result<matches::Match, Failure> {
        let rules = written_rules("--rules", &self.rules)?.resolve()?;
        let contestants =
            [Contestant::named(&self.first, &rules)?, Contestant::named(&self.second, &rules)?];
        let budget = match self.budget.budget()? {
            Budget::Default => Budget::Time(DEFAULT_TIME),
            given => given,
        };
        Ok(matches::Match::new(rules, contestants, budget, self.max_pieces.get())?)
    }
}

impl Match {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Blocks(flags) = self;
        let (terms, first_seed, count) = (flags.terms()?, flags.seed.value, flags.matches.get());
        Seeds::new(first_seed, count)?;
        let mut replays =
            flags.out.as_deref().map(|path| ReplayFile::create(path, first_seed)).transpose()?;
        let mut executor = interrupt::executor(flags.run.threads)?;
        if flags.run.threads.is_none() {
            executor.count = (executor.count / terms.cores()).max(1);
        }

        let (progress, mut records, mut wins) =
            (progress::bar(count, "matches"), Vec::new(), [0; 2]);
        let play = |seed, control: &dyn SearchControl| Some((seed, terms.play(seed, control)?));
        let outcome =
            for_each_seed(first_seed, count, &executor, play, |(seed, (record, duel))| {
                record.winner.iter().for_each(|&side| wins[side] += 1);
                records.push(record);
                progress.set_message(format!("{} to {}", wins[0], wins[1]));
                progress.inc(1);
                let json = |side| {
                    serde_json::to_string(&duel.replay(side)).expect("a replay is plain data")
                };
                let written = replays
                    .iter_mut()
                    .try_for_each(|file| file.add(seed, [0, 1].map(json).join("\n")));
                written.inspect_err(|_| interrupt::cancel(&executor))
            });
        progress.finish_and_clear();
        outcome?;
        replays.map(ReplayFile::finish).transpose()?;
        let report = Report::new([flags.first, flags.second], records, executor.is_cancelled());
        flags.run.print(
            &report.ok_or_else(|| {
                Failure::Runtime("interrupted before any match had finished".into())
            })?,
        )
    }
}
