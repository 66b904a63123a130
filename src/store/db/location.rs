//! Where a database is.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use sqlx::postgres::PgConnectOptions;

use super::postgres_url;

pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for Location {
    /// It never repeats the URL, which may hold a password.
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        match url.split_once("://") {
            Some(("sqlite", path)) if !["", ":memory:"].contains(&path) && !path.contains('?') => {
                Ok(Self::Sqlite(path.into()))
            }
            Some(("postgres" | "postgresql", _)) => {
                Ok(Self::Postgres(postgres_url::parse(url)?.into()))
            }
            _ => Err("write sqlite://PATH, with no options, or postgres://USER@HOST/NAME".into()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(out),
            Self::Postgres(options) => {
                let socket = options.get_socket().map(|folder| folder.to_string_lossy());
                let host = socket.as_deref().unwrap_or(options.get_host());
                let name = options.get_database().unwrap_or(options.get_username());
                write!(out, "postgres://{host}:{}/{name}", options.get_port())
            }
        }
    }
}
