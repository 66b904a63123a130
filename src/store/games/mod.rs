//! Games and their logs.

pub mod commits;
pub mod reads;
pub mod records;
pub mod writes;

use uuid::Uuid;

use self::commits::GameCommit;
use self::records::{Claim, StoredGame};
use self::writes::Written;
use super::db::batches::Batches;
use super::db::connection::DbPool;

pub struct GameStore {
    readers: DbPool,
    writers: DbPool,
    node: Option<Uuid>,
    advances: Batches<GameCommit, Written>,
    creations: Batches<(StoredGame, Option<Claim>), Written>,
}

impl GameStore {
    pub(super) fn new([readers, writers, groups]: [DbPool; 3], node: Option<Uuid>) -> Self {
        let second = groups.clone();
        let advances = Batches::start(move |group| commits::commit(groups.clone(), node, group));
        let creations = Batches::start(move |group| writes::create_all(second.clone(), group));
        Self { readers, writers, node, advances, creations }
    }
}
