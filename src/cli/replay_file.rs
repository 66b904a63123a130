use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::cli::Failure;
use crate::cli::files::unwritable;

/// One replay a line, in the order of their seeds whichever thread finishes first.
pub struct ReplayFile<'a> {
    path: &'a Path,
    writer: BufWriter<File>,
    next_seed: u64,
    early: BTreeMap<u64, String>,
}

impl<'a> ReplayFile<'a> {
    pub fn create(path: &'a Path, first_seed: u64) -> Result<Self, Failure> {
        let writer = BufWriter::new(File::create(path).map_err(|error| unwritable(path, error))?);
        Ok(Self { path, writer, next_seed: first_seed, early: BTreeMap::new() })
    }

    pub fn add(&mut self, seed: u64, replay: String) -> Result<(), Failure> {
        self.early.insert(seed, replay);
        while let Some(replay) = self.early.remove(&self.next_seed) {
            writeln!(self.writer, "{replay}").map_err(|error| unwritable(self.path, error))?;
            self.next_seed = self.next_seed.wrapping_add(1);
        }
        Ok(())
    }

    /// Writes the games that are still waiting for an interrupted one.
    pub fn finish(mut self) -> Result<(), Failure> {
        let written = self.early.values().try_for_each(|replay| writeln!(self.writer, "{replay}"));
        written.and_then(|()| self.writer.flush()).map_err(|error| unwritable(self.path, error))
    }
}
