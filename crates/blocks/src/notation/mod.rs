//! Fields and queues as people write them.

mod fumen;
mod picture;
#[cfg(test)]
mod tests;
mod written;

pub use self::picture::Picture;
pub use self::written::{LONGEST_QUEUE, WrittenField, WrittenQueue};
