//! What every request passes through before its route.

pub mod cors;
pub mod guard;
pub mod observation;
