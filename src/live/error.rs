use std::time::Duration;

use serde_json::Value;
use tilewright_core::{Invalid, Unresolved};

use super::session::State;
use crate::{pool, store};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("there is no such game")]
    NotFound,
    #[error("there is no such challenge")]
    NoSuchChallenge,
    #[error("{0}")]
    ChallengeClosed(&'static str),
    #[error("a challenge allows no {0}")]
    ForbiddenInChallenge(&'static str),
    #[error(
        "this game is hidden until nobody in its challenge has its chance still to meet; the challenge's standings have its score"
    )]
    GameHidden,
    #[error("this needs the game's token")]
    MissingToken,
    #[error("this is not the game's token, nor its player's")]
    WrongToken,
    #[error("this is not the token of any player here")]
    UnknownPlayer,
    #[error("this server's operator has turned assist off")]
    AssistDisabled,
    #[error("{}", .0.detail)]
    Conflict(Box<Conflict>),
    #[error("this Idempotency-Key was used for a different request")]
    IdempotencyConflict,
    #[error("you have used your share of {what} for now")]
    RateLimited { what: &'static str, wait: Duration },
    #[error("the server has no room to store more; its operator can raise --max-storage-mb")]
    StorageFull,
    #[error("{0}")]
    Overloaded(String),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("{0}")]
    Internal(String),
}

/// A request that does not fit the game as it stands.
#[derive(Debug)]
pub struct Conflict {
    pub kind: ConflictKind,
    pub detail: String,
    pub game: State,
    pub legal_moves: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    IllegalMove,
    GameOver,
    StaleSeq,
    NothingToUndo,
    BotPlaying,
}

impl From<pool::Error> for Error {
    fn from(error: pool::Error) -> Self {
        match error {
            pool::Error::Overloaded => Self::Overloaded(error.to_string()),
            pool::Error::Panicked => Self::Internal(error.to_string()),
        }
    }
}

impl From<Unresolved> for Error {
    fn from(error: Unresolved) -> Self {
        match error {
            Unresolved::Invalid(invalid) => invalid.into(),
            Unresolved::OutOfTime => Self::Overloaded(error.to_string()),
        }
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Internal(error.to_string())
    }
}
