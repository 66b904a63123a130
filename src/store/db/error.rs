use sqlx::migrate::MigrateError;
use sqlx::sqlite::SqliteError;

/// The database failed. Whether a write took effect is unknown.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::new(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(version) => {
                Self(format!("it has schema version {version}, from a newer release than this one"))
            }
            other => Self::new(other),
        }
    }
}

/// Whether the database says that its data is corrupt.
pub fn is_damage(error: &sqlx::Error) -> bool {
    const SQLITE_CORRUPT: u32 = 11;
    const SQLITE_NOTADB: u32 = 26;
    let Some(error) = error.as_database_error() else { return false };
    let code = error.code().unwrap_or_default();
    match error.try_downcast_ref::<SqliteError>() {
        // The higher bytes refine the code.
        Some(_) => code
            .parse()
            .is_ok_and(|code: u32| matches!(code & 0xff, SQLITE_CORRUPT | SQLITE_NOTADB)),
        // PostgreSQL's data_corrupted and index_corrupted.
        None => matches!(&*code, "XX001" | "XX002"),
    }
}
