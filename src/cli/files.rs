//! Files that users name.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;
use tilewright_core::Invalid;

use super::Failure;

/// Reads a file, and names it in any refusal.
pub fn load<T>(path: &Path, read: impl FnOnce(File) -> Result<T, Invalid>) -> Result<T, Failure> {
    let file = File::open(path).map_err(|error| Invalid::request(error.to_string()));
    let place = format!("cannot read {}", path.display());
    Ok(file.and_then(read).map_err(|error| error.within(place))?)
}

/// Where the result of long work will go. Two are equal if they are the same file.
#[derive(PartialEq)]
pub struct Destination(PathBuf);

impl Destination {
    /// Fails now if saving would fail for want of a place to write, hours of work later.
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let checked = resolved(path)
            .map(Self)
            .and_then(|destination| destination.draft().map(|_| destination));
        checked.map_err(|error| unwritable(path, error))
    }

    /// Replaces the file whole or not at all.
    pub fn save(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let saved = self.draft().and_then(|draft| {
            let mut writer = BufWriter::new(draft);
            write(&mut writer)?;
            let draft = writer.into_inner()?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&self.0)?)
        });
        saved.map(drop).map_err(|error| unwritable(&self.0, error))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        // Made like any other file, where a temporary one would be readable by its owner alone.
        tempfile::Builder::new()
            .make_in(self.0.parent().unwrap_or(&self.0), |draft| File::create_new(draft))
    }
}

/// The path without links. Saving renames a draft over it, which must not hit a link or a device.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let absolute = path::absolute(path)?;
    let names_folder = path.to_string_lossy().ends_with(path::is_separator);
    match (absolute.parent(), absolute.file_name()) {
        _ if path.is_file() => fs::canonicalize(path),
        (Some(folder), Some(name)) if !path.exists() && !names_folder => {
            Ok(fs::canonicalize(folder)?.join(name))
        }
        _ => Err(io::Error::other("it is not a plain file")),
    }
}

pub fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::runtime(format_args!("cannot write {}", path.display()), error)
}
