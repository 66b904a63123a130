//! Accepts connections, and ends those that stall.

pub mod listener;
pub mod peer;
pub mod socket;
