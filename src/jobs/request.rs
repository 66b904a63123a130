//! The fields that several kinds of job take, and the server's limits on them.

use serde::{Deserialize, Serialize};
use tilewright_core::{Bounded, Invalid, Rounds, RunLength, Seconds, as_text};
use utoipa::ToSchema;

use crate::live::ClientQuota;

/// Where a request that is to be checked comes from.
pub enum Origin<'a> {
    /// A client, which pays for the check.
    New(&'a ClientQuota),
    /// The database, with the input that the job kept.
    Stored(Vec<u8>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bench,
    Train,
    Evolve,
    Balance,
    Review,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub enum GameName {
    #[serde(rename = "2048")]
    Twenty48,
    #[serde(rename = "blocks")]
    Blocks,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct JobSpec {
    #[schema(inline)]
    pub kind: Kind,
    #[schema(inline)]
    pub game: GameName,
    /// The most workers that it takes at once (default all).
    #[serde(skip_serializing)]
    #[schema(inline, write_only)]
    threads: Option<Bounded<1, 1024>>,
}

impl JobSpec {
    pub fn threads(self) -> Option<usize> {
        self.threads.map(|threads| threads.get() as usize)
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Seeding {
    /// Fixes the job's chance (default 1). A string of digits will do.
    #[serde(default = "first_seed", with = "as_text")]
    #[schema(value_type = Value, examples(1))]
    pub seed: u64,
}

fn first_seed() -> u64 {
    1
}

#[derive(Deserialize, ToSchema)]
pub struct RunLengthFields {
    /// How long to search. By default, breeding takes 60 seconds and a balance test 20 rounds.
    #[schema(inline)]
    seconds: Option<Seconds>,
    /// Search for this many rounds instead. The result then repeats exactly.
    #[schema(inline)]
    rounds: Option<Rounds>,
}

#[derive(Clone, Copy)]
pub struct JobLimits {
    /// Queued or running.
    pub unfinished: u64,
    /// On this node, beside as many reviews.
    pub at_once: usize,
    pub seconds: u64,
}

impl JobLimits {
    pub fn allow_seconds(&self, asked: u64) -> Result<(), Invalid> {
        match self.seconds {
            most if asked > most => Err(Invalid::request(format!(
                "seconds: {asked} is above this server's limit of {most}"
            ))),
            _ => Ok(()),
        }
    }

    pub fn run_length(
        &self,
        RunLengthFields { seconds, rounds }: RunLengthFields,
        default: RunLength,
    ) -> Result<RunLength, Invalid> {
        self.allow_seconds(seconds.map_or(0, Seconds::get))?;
        RunLength::new(seconds, rounds, default)
    }
}
