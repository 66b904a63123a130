//! This node's membership of the cluster.

use std::collections::HashMap;
use std::sync::Arc;

use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::heartbeat::Heartbeat;
use crate::store::db::batches::Batches;
use crate::store::db::connection::DbPool;
use crate::store::db::error::Error;

pub struct Cluster {
    pub heartbeat: Arc<Heartbeat>,
    heartbeat_task: AbortOnDropHandle<()>,
    revisions: Batches<Uuid, Option<i64>>,
}

impl Cluster {
    pub async fn join(heartbeat: Heartbeat, pool: DbPool) -> Result<Self, Error> {
        let (listener, heartbeat) = (heartbeat.connect().await?, Arc::new(heartbeat));
        Ok(Self {
            heartbeat_task: AbortOnDropHandle::new(tokio::spawn(heartbeat.clone().run(listener))),
            heartbeat,
            revisions: Batches::start(move |ids| revisions(pool.clone(), ids)),
        })
    }

    /// Gives up the lease, so that the others need not wait for it to lapse.
    pub async fn leave(&self, writers: &DbPool) -> Result<(), Error> {
        self.heartbeat_task.abort();
        let (mut connection, node) = (writers.get().await?, self.heartbeat.node);
        connection.sql("DELETE FROM nodes WHERE id = $1").bind(node).run().await.map(drop)
    }

    /// A game's stored revision, if there is such a game.
    pub async fn revision(&self, id: Uuid) -> Result<Option<i64>, Error> {
        self.revisions.ask(id).await
    }
}

async fn revisions(pool: DbPool, ids: Vec<Uuid>) -> Result<Vec<Option<i64>>, Error> {
    let sql = "SELECT id, revision FROM games WHERE id = ANY($1)";
    let rows = pool.get().await?.sql(sql).bind_postgres(&ids).all::<(Uuid, i64)>().await?;
    let found: HashMap<_, _> = rows.into_iter().collect();
    Ok(ids.iter().map(|id| found.get(id).copied()).collect())
}
