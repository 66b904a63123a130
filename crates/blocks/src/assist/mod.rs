//! One-touch assist.

pub mod fields;
pub mod offers;
