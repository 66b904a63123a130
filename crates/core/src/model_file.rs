//! The envelope of every model and checkpoint: a line of text that names the kind and its version,
//! then one zstd frame with a checksum.

use std::io::{self, BufRead, BufReader, Read, Write};

use crate::{Invalid, quoted};

const MAGIC: &str = "tilewright";
const LONGEST_HEADER: u64 = 80;
/// Bounds the decompressor's memory to 8 MiB. No release has written a window above 4 MiB.
const MAX_WINDOW_LOG: u32 = 23;

/// A format of model or checkpoint.
#[derive(Clone, Copy)]
pub struct ModelKind {
    /// As its first line gives it.
    pub name: &'static str,
    /// The version that this release writes.
    pub version: u32,
}

impl ModelKind {
    /// The first line, without its end.
    pub fn header(self) -> String {
        format!("{MAGIC} {} {}", self.name, self.version)
    }

    /// Writes the header, and compresses what `body` writes.
    pub fn write(
        self,
        mut file: impl Write,
        zstd_level: i32,
        body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        writeln!(file, "{}", self.header())?;
        let mut encoder = zstd::Encoder::new(file, zstd_level)?;
        encoder.include_checksum(true)?;
        body(&mut encoder)?;
        encoder.finish()?.flush()
    }

    /// Reads a file of this kind. `body` must take all of it, and bound what it allocates: the
    /// checksum comes last. It gives [`io::ErrorKind::OutOfMemory`] for a model that is too large.
    pub fn read<T>(
        self,
        file: impl Read,
        body: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T, Invalid> {
        let mut file = BufReader::new(file);
        let mut header = Vec::new();
        file.by_ref()
            .take(LONGEST_HEADER)
            .read_until(b'\n', &mut header)
            .map_err(|error| Invalid::malformed(error.to_string()))?;
        self.check(&String::from_utf8_lossy(&header))?;

        let read = zstd::Decoder::with_buffer(file).and_then(|mut decoder| {
            decoder.window_log_max(MAX_WINDOW_LOG)?;
            let value = body(&mut decoder)?;
            match decoder.read(&mut [0])? {
                0 => Ok(value),
                _ => Err(io::Error::other("there is more after its end")),
            }
        });
        read.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Invalid::malformed("the file is cut short"),
            io::ErrorKind::OutOfMemory => {
                Invalid::too_large("the model takes more memory than there is room for")
            }
            _ => Invalid::malformed(format!("the file is damaged: {error}")),
        })
    }

    /// Whether a file that starts with these bytes claims to be of this kind.
    pub fn begins(self, start: &[u8]) -> bool {
        start.starts_with(format!("{MAGIC} {} ", self.name).as_bytes())
    }

    /// Whether a file that starts with these bytes claims to be of this kind and version.
    pub fn is_header_of(self, start: &[u8]) -> bool {
        let line = start.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        self.check(&String::from_utf8_lossy(line)).is_ok()
    }

    /// Checks a first line, with its line end.
    pub fn check(self, header: &str) -> Result<(), Invalid> {
        let Self { name, version } = self;
        let words: Vec<_> = header.trim_end().split(' ').take(4).collect();
        Err(Invalid::malformed(match words[..] {
            [MAGIC, ..] if !header.ends_with('\n') => "the file is cut short".into(),
            [MAGIC, kind, _] if kind != name => {
                format!("the file is a {}, not a {name}", quoted(kind))
            }
            [MAGIC, _, found] if found.parse() == Ok(version) => return Ok(()),
            [MAGIC, _, found] => format!(
                "the file is of version {}, but this release reads version {version}",
                quoted(found)
            ),
            _ => format!("the file is not a {name}, nor any other file of Tilewright's"),
        }))
    }
}

/// The next `N` bytes.
pub fn read_array<const N: usize>(file: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KIND: ModelKind = ModelKind { name: "test-model", version: 1 };

    fn file_of(kind: ModelKind, body: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        kind.write(&mut file, 1, |out| out.write_all(body)).unwrap();
        file
    }

    fn read(file: &[u8]) -> Result<[u8; 8], String> {
        KIND.read(file, read_array).map_err(|invalid| invalid.detail)
    }

    #[test]
    fn a_foreign_or_newer_file_is_named_as_such() {
        assert_eq!(read(&file_of(KIND, b"contents")), Ok(*b"contents"));
        for (file, words) in [
            (
                file_of(ModelKind { version: 2, ..KIND }, b"contents"),
                "version \"2\", but this release reads version 1",
            ),
            (
                file_of(ModelKind { name: "other", ..KIND }, b"contents"),
                "is a \"other\", not a test-model",
            ),
            (file_of(KIND, b"contents and more"), "more after its end"),
            (b"\x89PNG\r\n".to_vec(), "not a test-model"),
            (Vec::new(), "not a test-model"),
        ] {
            assert!(read(&file).is_err_and(|detail| detail.contains(words)), "{words}");
        }
    }

    #[test]
    fn every_cut_and_every_damaged_byte_of_the_contents_is_noticed() {
        let file = file_of(KIND, b"contents");
        for length in MAGIC.len()..file.len() {
            assert_eq!(read(&file[..length]), Err("the file is cut short".into()), "at {length}");
        }
        for index in file.len() - 12..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(read(&damaged).is_err_and(|detail| detail.contains("damaged")), "at {index}");
        }
    }
}
