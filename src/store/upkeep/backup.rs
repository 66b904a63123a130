//! Copying a SQLite database while a server uses it.

use std::fs;
use std::path::{self, Path, PathBuf};

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, query};

use crate::store::db::error::Error;
use crate::store::db::sqlite::sync_folder_of;

/// Writes a snapshot of `database` to `copy`, whole or not at all, for its owner alone to read.
pub async fn back_up(database: &Path, copy: &Path) -> Result<(), Error> {
    let database = fs::canonicalize(database)?;
    let copy = destination(&database, copy)?;
    let folder = copy.parent().unwrap_or(&copy);
    let draft = tempfile::NamedTempFile::with_suffix_in(".partial-backup", folder)?;
    let name = draft.path().to_str().ok_or_else(|| Error::new("the copy's path is not UTF-8"))?;

    let mut source =
        SqliteConnectOptions::new().filename(&database).read_only(true).connect().await?;
    let has_games = query("SELECT 1 FROM sqlite_schema WHERE name = 'games'");
    if has_games.fetch_optional(&mut source).await?.is_none() {
        return Err(Error::new("it is not a Tilewright database"));
    }
    // This reads one snapshot, where SQLite's backup API starts again after every commit.
    query("VACUUM INTO $1").bind(name).execute(&mut source).await?;
    source.close().await?;

    draft.as_file().sync_all()?;
    draft.persist(&copy).map_err(Error::new)?;
    Ok(sync_folder_of(&copy)?)
}

/// The copy's path without links, if it is safe to replace what is there.
fn destination(database: &Path, copy: &Path) -> Result<PathBuf, Error> {
    let absolute = path::absolute(copy)?;
    let copy = match (absolute.parent(), absolute.file_name()) {
        _ if copy.is_file() => fs::canonicalize(copy)?,
        (Some(folder), Some(name)) if !copy.exists() => fs::canonicalize(folder)?.join(name),
        _ => return Err(Error::new("the copy must be a plain file")),
    };
    let own_files = ["", "-wal", "-shm", "-journal", ".lock"].map(|end| with_ending(database, end));
    if own_files.contains(&copy) {
        return Err(Error::new("the copy would replace one of the database's own files"));
    }
    // SQLite would apply that log to the copy, and so damage it.
    let log = with_ending(&copy, "-wal");
    if log.metadata().is_ok_and(|log| log.len() > 0) {
        return Err(Error::new(format!("{} shows that another database is there", log.display())));
    }
    Ok(copy)
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
