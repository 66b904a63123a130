//! `tilewright solve`

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

use clap::{Args, Subcommand};
use indicatif::HumanCount;
use serde::Serialize;
use tilewright_2048::Rules;
use tilewright_2048::exact::{Progress, Solved, Solver};
use tilewright_core::Stopped;

use super::files::Destination;
use super::flags::{RunFlags, Twenty48Flags, thread_count};
use super::{Failure, interrupt, progress};

#[derive(Subcommand)]
pub enum Solve {
    /// Solve a 2048 board of up to 9 cells, such as --size 3
    #[command(name = "2048")]
    Twenty48(Flags),
}

#[derive(Args)]
pub struct Flags {
    /// Where to write the solution, which --model loads for the exact bot
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write only the boards that perfect play meets, as the built-in solutions have them
    #[arg(long, requires = "out")]
    abridge: bool,
    /// Taken like every long command's, but a solution depends on no draw
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    rules: Twenty48Flags,
}

#[derive(Serialize)]
struct Report {
    rules: Rules,
    expected_score: f64,
    positions: u64,
    threads: usize,
    seconds: f64,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(flags) = self;
        let (rules, _) = flags.rules.setup().checked()?;
        let threads = thread_count(flags.run.threads);
        let solver = Solver::new(&rules, threads)?;
        let out = flags.out.as_deref().map(Destination::new).transpose()?;

        let (interrupt, clock) = (interrupt::flag()?, Instant::now());
        let bar = progress::bar(0, "positions");
        let solved = solver.solve(|Progress { listed, valued }| {
            bar.set_message(if valued == 0 { "listing" } else { "valuing" });
            bar.set_length(listed);
            bar.set_position(valued);
            if interrupt.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
        });
        bar.finish_and_clear();
        let Solved { solution, expected_score, positions } = solved.map_err(|Stopped| {
            Failure::Runtime(
                "interrupted; part of a solution is of no use, so none was written".into(),
            )
        })?;
        let solution = if flags.abridge { solution.abridged() } else { solution };
        out.map(|out| out.save(|file| solution.write(file))).transpose()?;

        let seconds = clock.elapsed().as_secs_f64();
        let report = Report { rules, expected_score, positions, threads, seconds };
        flags.run.print(&report)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Rules { rows, cols, four_probability, .. } = self.rules;
        writeln!(out, "rules           {rows}×{cols}, four_probability {four_probability}")?;
        writeln!(out, "expected score  {:.6}", self.expected_score)?;
        writeln!(out, "positions       {} up to symmetry", HumanCount(self.positions))?;
        write!(out, "time            {:.1} s, threads: {}", self.seconds, self.threads)
    }
}
