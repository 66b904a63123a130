//! The database's file, before SQLite opens it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;

/// Makes the file if need be, and gives a lock that keeps other servers out while it is open.
/// Games are cached in memory, so two servers would each serve the other's games stale.
pub fn claim(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut private = OpenOptions::new();
    private.create(true).append(true);
    // It holds seeds and the tokens' secret. SQLite gives its side files the same mode.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    private.open(path)?;

    // A file of its own, since SQLite locks the database itself.
    let lock = private.open(fs::canonicalize(path)?.with_added_extension("lock"))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another server is using it; give this one its own --database"))
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
}
