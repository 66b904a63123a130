//! Jobs, their files and their queue.

pub mod admission;
mod files;
pub mod queue;
pub mod ranges;
pub mod states;
#[cfg(test)]
mod tests;
mod worker;
mod writes;

use std::sync::Arc;

use tokio::sync::watch;

use super::Topology;
use super::db::connection::DbPool;

pub struct JobStore {
    pub(super) readers: DbPool,
    pub(super) writers: DbPool,
    pub(super) topology: Arc<Topology>,
    /// Of tasks in the job queue.
    pub(super) arrivals: watch::Sender<()>,
}
