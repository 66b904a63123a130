//! Data for `tilewright-2048`, kept apart so that no package is over the registry's limit of 10 MB.

/// The file that `tilewright solve 2048 --rows 2 --cols 4 --abridge` writes.
pub static TWO_BY_FOUR: &[u8] = include_bytes!("../assets/2x4.bin");
/// The file that `tilewright solve 2048 --size 3 --abridge` writes.
pub static THREE_BY_THREE: &[u8] = include_bytes!("../assets/3x3.bin");
