//! Games and their logs.

mod commits;
mod creation;
mod head;
pub mod leaderboard;
mod reads;
pub mod records;
pub mod store;
