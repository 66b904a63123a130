//! Durable background work.

mod attempt;
mod claims;
mod error;
mod folders;
mod kind;
pub mod kinds;
mod planner;
mod request;
mod runner;
mod service;
mod split;
mod unsaved;
mod watchers;

pub use self::error::Error;
pub use self::request::{JobLimits, JobSpec};
pub use self::service::Jobs;
