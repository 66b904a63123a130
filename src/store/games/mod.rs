//! Games and their logs.

pub mod commits;
pub mod reads;
pub mod records;
pub mod writes;
