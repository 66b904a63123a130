//! `tilewright perft`

use std::fmt;
use std::time::Instant;

use clap::{Args, Subcommand};
use indicatif::HumanCount;
use serde::Serialize;
use tilewright_blocks as blocks;

use super::flags::RunFlags;
use super::{Failure, interrupt, progress};

#[derive(Subcommand)]
pub enum Perft {
    /// Count the ways to place a queue of pieces on an empty field, under the modern rules
    Blocks(Flags),
}

#[derive(Args)]
pub struct Flags {
    /// The pieces, such as IOLJ
    queue: String,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Serialize)]
struct Report {
    nodes: u64,
    threads: usize,
    seconds: f64,
    nodes_per_second: f64,
}

impl Perft {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Blocks(flags) = self;
        let perft = blocks::Perft::new(&flags.queue).map_err(|error| error.within("QUEUE"))?;
        let executor = interrupt::executor(flags.run.threads)?;
        let (threads, bar, clock) = (executor.count, progress::bar(0, "branches"), Instant::now());
        let nodes = perft.count(&executor, |done, all| {
            bar.set_length(all);
            bar.set_position(done);
        });
        bar.finish_and_clear();
        let nodes = nodes
            .ok_or_else(|| Failure::Runtime("interrupted before the count was whole".into()))?;
        let seconds = clock.elapsed().as_secs_f64();
        let report = Report { nodes, threads, seconds, nodes_per_second: nodes as f64 / seconds };
        flags.run.print(&report)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "nodes       {}", HumanCount(self.nodes))?;
        writeln!(out, "time        {:.2} s, threads: {}", self.seconds, self.threads)?;
        write!(out, "per second  {} nodes", HumanCount(self.nodes_per_second as u64))
    }
}
