//! Data for `tilewright-2048`, kept apart so that no package is over the registry's limit of 10 MB.

/// A model that `tilewright train 2048 --rows 3 --cols 4` wrote.
pub static THREE_BY_FOUR: &[u8] = include_bytes!("../assets/3x4.bin");
/// A model that `tilewright train 2048 --size 3` wrote.
pub static THREE_BY_THREE: &[u8] = include_bytes!("../assets/3x3.bin");
/// A model that `tilewright train 2048 --rows 2 --cols 4` wrote.
pub static TWO_BY_FOUR: &[u8] = include_bytes!("../assets/2x4.bin");
