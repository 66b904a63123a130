//! Keeps sqlx's macros offline while the job queue's crates are built.
//!
//! Whenever `DATABASE_URL` is set, those macros check the queue's SQL against that database, and
//! fail. Only `SQLX_OFFLINE` stops them, in the environment or in a `.env` file inside the queue's own
//! package. `cargo install --git` lets a project set neither, but it does apply `[patch]`. So this
//! takes the place of sqlx's reader of `.env` files, and finds that one setting in every file.
//!
//! It can go once apalis-sqlite and apalis-postgres ship such a file.

pub use std::env::var;
use std::path::Path;
use std::{fmt, io, iter};

pub type Result<T> = std::result::Result<T, Error>;

pub fn from_path_iter(_: impl AsRef<Path>) -> Result<iter::Once<Result<(String, String)>>> {
    Ok(iter::once(Ok(("SQLX_OFFLINE".into(), "true".into()))))
}

/// Never made, but sqlx names it.
#[derive(Debug)]
pub enum Error {
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self::Io(error) = self;
        error.fmt(out)
    }
}

impl std::error::Error for Error {}
