//! Accepts connections, and ends those that stall.

pub mod head_timer;
pub mod listener;
pub mod peer;
