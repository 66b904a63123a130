//! Cells, pieces and fields as bits. Nothing here knows a rule.

pub mod cells;
pub mod field;
pub mod lanes;
pub mod piece;
#[cfg(feature = "schema")]
pub mod schema;
