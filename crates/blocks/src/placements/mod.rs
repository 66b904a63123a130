//! Where a piece can come to rest, and by which keys.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod keys;
mod perft;
mod placement;
mod reach;
#[cfg(test)]
mod tests;

pub use self::keys::{Key, Routes};
pub use self::perft::Perft;
pub use self::placement::Placement;
pub use self::reach::{add_all, all};
