use std::io;

use tilewright_core::Invalid;
use tokio::task::JoinError;

use crate::{live, pool, store};

/// Why a request about a job is refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{0}")]
    NotFound(String),
    #[error(transparent)]
    Live(live::Error),
}

impl From<live::Error> for Error {
    fn from(error: live::Error) -> Self {
        match error {
            live::Error::Invalid(invalid) => Self::Invalid(invalid),
            other => Self::Live(other),
        }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        Self::Live(error.into())
    }
}

impl Error {
    pub fn no_such_job() -> Self {
        Self::NotFound("there is no such job".into())
    }
}

/// Why a job failed, or why the server cancelled it. Its text is the job's `error`.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{}", .0.detail)]
    Invalid(#[from] Invalid),
    #[error("it was started {0} times, and saved nothing")]
    Crashed(i64),
    #[error("it reached this server's limit of {0} s")]
    TimeLimit(u64),
    #[error("the server's database reached its limit, --max-storage-mb")]
    StorageFull,
    #[error("its replays passed {mebibytes} MiB after {games} games; ask for fewer")]
    ReplaysTooLarge { mebibytes: usize, games: usize },
    #[error("its checkpoint is damaged: {0}")]
    DamagedCheckpoint(#[from] serde_json::Error),
    #[error("cannot write its checkpoint: {0}")]
    UnwritableCheckpoint(#[from] io::Error),
    #[error(transparent)]
    Thread(#[from] pool::Error),
    #[error(transparent)]
    Task(#[from] JoinError),
}
