//! Fields and queues as people write them.

mod fumen;
mod picture;
mod rows;
#[cfg(test)]
mod tests;
mod written;

pub use self::fumen::{FUMEN_ROWS, Pages};
pub use self::picture::{Diagram, Picture};
pub use self::written::{LONGEST_QUEUE, Page, WrittenField, WrittenQueue};
