//! Bounds what the JSON parser can buffer: it is cut off when one key or value grows too long.

use std::cell::Cell;
use std::io::{self, BufReader, Bytes, Read};

/// As large as a request, which any rules or start came from.
pub const MAX_PART_BYTES: usize = 1 << 20;

/// The length of the part that is being read.
#[derive(Default)]
pub struct PartLimit(Cell<usize>);

impl PartLimit {
    pub fn begin_part(&self) {
        self.0.set(0);
    }

    pub fn is_exceeded(&self) -> bool {
        self.0.get() > MAX_PART_BYTES
    }

    pub fn guard<R: Read>(&self, source: R) -> Guarded<'_, R> {
        Guarded { limit: self, bytes: BufReader::new(source).bytes() }
    }
}

/// Gives a byte at a time, which is how the parser asks.
pub struct Guarded<'a, R> {
    limit: &'a PartLimit,
    bytes: Bytes<BufReader<R>>,
}

impl<R: Read> Read for Guarded<'_, R> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        let Some(byte) = self.bytes.next().transpose()? else { return Ok(0) };
        *first = byte;
        // What lies between parts is skipped, not buffered.
        let is_between =
            self.limit.0.get() == 0 && (byte.is_ascii_whitespace() || b",:".contains(&byte));
        self.limit.0.update(|length| length + usize::from(!is_between));
        if self.limit.is_exceeded() { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(1) }
    }
}
