//! The store of games, and its writes.

use uuid::Uuid;

use super::records::{GameCommit, IdempotencyKey, Role, StoredGame, Written};
use super::{commits, creation};
use crate::store::cluster::heartbeat::{GAMES_CHANNEL, payload};
use crate::store::db::batches::Batches;
use crate::store::db::connection::DbPool;
use crate::store::db::error::Error;
use crate::store::db::pools::Db;

pub struct GameStore {
    pub(super) readers: DbPool,
    writers: DbPool,
    pub(super) node: Option<Uuid>,
    commits: Batches<GameCommit, Written>,
    creations: Batches<(StoredGame, Option<IdempotencyKey>), Written>,
}

impl GameStore {
    pub fn start(db: &Db, node: Option<Uuid>) -> Self {
        let (for_commits, for_creations) = (db.groups.clone(), db.groups.clone());
        Self {
            readers: db.readers.clone(),
            writers: db.writers.clone(),
            node,
            commits: Batches::start(move |group| {
                commits::commit_all(for_commits.clone(), node, group)
            }),
            creations: Batches::start(move |group| {
                creation::create_all(for_creations.clone(), group)
            }),
        }
    }

    /// Commits in one transaction with any others that are waiting.
    pub async fn commit(&self, commit: GameCommit) -> Result<Written, Error> {
        self.commits.ask(commit).await
    }

    /// Commits in one transaction with any other new games that are waiting, unless it takes a seat.
    pub async fn create(
        &self,
        game: StoredGame,
        key: Option<IdempotencyKey>,
    ) -> Result<Written, Error> {
        match game.origin.role {
            Some(Role::Person | Role::Bot) => {
                creation::enter(&self.writers, &game, key.as_ref()).await
            }
            Some(Role::Practice) | None => self.creations.ask((game, key)).await,
        }
    }

    /// Fails the next commit to a game, from whichever node.
    pub async fn interrupt(&self, id: Uuid) -> Result<(), Error> {
        let sql = "UPDATE games SET revision = revision + 1 WHERE id = $1";
        self.writers.get().await?.sql(sql).bind(id).run().await.map(drop)
    }

    pub async fn delete(&self, id: Uuid) -> Result<Written, Error> {
        let mut connection = self.writers.get().await?;
        let deleted = connection.sql("DELETE FROM games WHERE id = $1").bind(id).run().await?;
        if let Some(node) = self.node {
            // Its followers would find out anyway, a moment later.
            let notify = connection.sql("SELECT pg_notify($1, $2)").bind(GAMES_CHANNEL);
            let _ = notify.bind(payload(node, [id])).run().await;
        }
        Ok(Written::done_if(deleted > 0))
    }
}
