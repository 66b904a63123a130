//! Secrets that all of a database's servers share.

use super::db::error::Error;
use super::db::pools::Db;

pub async fn get_or_insert(db: &Db, name: &str, fresh: &[u8]) -> Result<Vec<u8>, Error> {
    // Read first, so that a server can start on a full disk.
    let read = "SELECT value FROM secrets WHERE name = $1";
    if let Some((kept,)) = db.readers.get().await?.sql(read).bind(name).optional().await? {
        return Ok(kept);
    }
    let keep_or_set = "INSERT INTO secrets (name, value) VALUES ($1, $2)
                           ON CONFLICT (name) DO UPDATE SET value = secrets.value RETURNING value";
    let mut connection = db.writers.get().await?;
    Ok(connection.sql(keep_or_set).bind(name).bind(fresh).one::<(_,)>().await?.0)
}
