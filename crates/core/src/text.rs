//! Text files, in the encodings that people's tools save.

use std::io::{self, Read};

/// The same as a request's body, and far more than any board, rules or player need.
const MAX_BYTES: u64 = 1 << 20;

/// Reads UTF-8, or the UTF-16 that spreadsheets and PowerShell save, or else Windows-1252.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(
            "it is over 1 MiB, too large to be a board, rules or a player",
        ));
    }
    let fallback =
        if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    Ok(fallback.decode(&bytes).0.into_owned())
}
