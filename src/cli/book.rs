//! `tilewright book`

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, Subcommand};
use indicatif::HumanCount;
use serde::Serialize;
use tilewright_2048::book;
use tilewright_core::Stopped;

use super::files::{self, Destination};
use super::flags::RunFlags;
use super::{Failure, interrupt, progress};

#[derive(Subcommand)]
pub enum Book {
    /// Solve the book of the learned bot, as it is built in
    #[command(name = "2048")]
    Twenty48(Flags),
}

#[derive(Args)]
pub struct Flags {
    /// The book's file. It is saved after each table, and one that exists is continued
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Serialize)]
struct Report {
    /// For each table that this run solved, the best chance of making its tile.
    chances: BTreeMap<u64, f64>,
    boards: usize,
    threads: usize,
    seconds: f64,
}

impl Book {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(Flags { out, run }) = self;
        let destination = Destination::new(&out)?;
        let mut book = match out.exists() {
            true => files::load(&out, book::Book::read)?,
            false => book::Book::default(),
        };
        let (executor, clock) = (interrupt::executor(run.threads)?, Instant::now());
        let mut chances = BTreeMap::new();
        while let Some(tile) = book.next_tile() {
            let bar = progress::bar(0, "layers").with_message(format!("making a {tile}"));
            let solved = book.add_table(&executor, &|done, total| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            });
            bar.finish_and_clear();
            let chance = solved.map_err(|Stopped| {
                Failure::Runtime(format!("interrupted; run it again to go on from the {tile}"))
            })?;
            chances.insert(tile, chance);
            destination.save(|file| book.write(file))?;
        }
        let seconds = clock.elapsed().as_secs_f64();
        run.print(&Report { chances, boards: book.boards(), threads: executor.count, seconds })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (tile, chance) in &self.chances {
            writeln!(out, "makes {tile}   {:.3}%", 100.0 * chance)?;
        }
        writeln!(out, "boards      {}", HumanCount(self.boards as u64))?;
        write!(out, "time        {:.1} s, threads: {}", self.seconds, self.threads)
    }
}
