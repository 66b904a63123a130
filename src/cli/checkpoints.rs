//! The checkpoint file of a long command.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::files::Destination;

/// A checkpoint that cannot be written should end the work, so that its result at least is saved.
pub struct Checkpoints {
    /// None if `--checkpoint` was not given.
    destination: Option<Destination>,
    interval: Duration,
    last_saved: Instant,
}

impl Checkpoints {
    /// Checks the places for a result and for its checkpoints.
    pub fn beside(
        out: &Path,
        checkpoint: Option<&Path>,
        interval: Duration,
    ) -> Result<(Destination, Self), Failure> {
        let (out, destination) =
            (Destination::new(out)?, checkpoint.map(Destination::new).transpose()?);
        if destination.as_ref() == Some(&out) {
            return Err(Failure::BadInput("--out and --checkpoint must be different files".into()));
        }
        Ok((out, Self { destination, interval, last_saved: Instant::now() }))
    }

    /// Saves if the interval has passed, or if the work `is_over`.
    pub fn save_if_due(
        &mut self,
        is_over: bool,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let is_due = is_over || self.last_saved.elapsed() >= self.interval;
        if let Some(destination) = self.destination.as_ref().filter(|_| is_due) {
            self.last_saved = Instant::now();
            destination.save(write)?;
        }
        Ok(())
    }
}
