//! The nodes that share a PostgreSQL database.

pub mod heartbeat;
pub mod node;
