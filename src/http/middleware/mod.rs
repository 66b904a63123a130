//! What every request passes through before its route.

pub mod access;
pub mod cors;
pub mod guard;
pub mod hosts;
pub mod keys;
pub mod observation;
pub mod policy;
pub mod proxies;
pub mod transfer;
