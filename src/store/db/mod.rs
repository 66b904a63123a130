//! Connections to SQLite and PostgreSQL.

pub mod batches;
pub mod connection;
pub mod error;
pub mod location;
pub mod pools;
pub mod postgres;
mod postgres_url;
pub mod sqlite;
pub mod statement;
pub mod timeouts;
