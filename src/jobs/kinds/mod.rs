//! Each kind of job: the fields that it takes, and its work.

pub mod balance;
pub mod bench;
pub mod evolve;
pub mod review;
pub mod train;
