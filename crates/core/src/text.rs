//! Text files, in the encodings that people's tools save.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The same as a request's body, and far more than any board, rules or player need.
const MAX_BYTES: u64 = 1 << 20;

/// Reads up to 1 MiB of UTF-8, or of UTF-16 with a byte-order mark. A stray byte becomes U+FFFD.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(
            "it is over 1 MiB, too large to be a board, rules or a player",
        ));
    }
    let mut text = Vec::new();
    decoded(&bytes[..]).read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// The source without its byte-order mark, and as UTF-8 if the mark is that of UTF-16.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
