//! Data for `tilewright-2048`, kept apart so that no package is over the registry's limit of 10 MB.

/// The file that `tilewright book 2048` writes.
pub static BOOK: &[u8] = include_bytes!("../assets/book.bin");
