use sqlx::migrate::MigrateError;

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
