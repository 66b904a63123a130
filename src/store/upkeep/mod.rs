//! Looking after the database as a whole.

pub mod backup;
pub mod expiry;
pub mod health;
pub mod usage;
