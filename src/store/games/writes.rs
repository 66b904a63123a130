//! Making, interrupting and deleting games.

use sqlx::AssertSqlSafe;
use uuid::Uuid;

use super::GameStore;
use crate::store::cluster::heartbeat::{GAMES_CHANNEL, payload};
use crate::store::db::connection::{DbConnection, DbPool, Statement};
use crate::store::{Claim, Error, Head, StoredGame};

/// In the order of [`Statement::bind_head`].
pub const HEAD_COLUMNS: [&str; 13] = [
    "revision",
    "seq",
    "updated_ms",
    "player",
    "bot",
    "bot_terms",
    "driver",
    "preset",
    "is_assisted",
    "is_over",
    "score",
    "move_count",
    "state",
];

impl Statement<'_> {
    pub fn bind_head(self, head: &Head) -> Self {
        self.bind(head.revision)
            .bind(head.seq)
            .bind(head.updated_ms)
            .bind(&head.player)
            .bind(&head.bot)
            .bind(&head.bot_terms)
            .bind(head.driver)
            .bind(&head.preset)
            .bind(head.is_assisted)
            .bind(head.is_over)
            .bind(head.score)
            .bind(head.move_count)
            .bind(&head.state)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Done,
    /// Another write came first: the key is taken, the head has moved or the game is gone.
    /// Nothing was changed, and the rest of the group is unharmed.
    Forestalled,
}

impl Written {
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Forestalled }
    }
}

impl GameStore {
    /// Commits in one transaction with any other new games that are waiting.
    pub async fn create(&self, game: StoredGame, claim: Option<Claim>) -> Result<Written, Error> {
        self.creations.ask((game, claim)).await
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

pub async fn create_all(
    writers: DbPool,
    group: Vec<(StoredGame, Option<Claim>)>,
) -> Result<Vec<Written>, Error> {
    let mut connection = writers.get().await?;
    if let Some(oldest_ms) = group.iter().filter_map(|own| Some(own.1.as_ref()?.oldest_ms)).max() {
        connection.sql("DELETE FROM creations WHERE created_ms < $1").bind(oldest_ms).run().await?;
    }
    // Every node takes its keys in order, so two groups never deadlock.
    let mut in_order: Vec<_> = group.iter().enumerate().collect();
    in_order.sort_by_key(|(_, (_, claim))| claim.as_ref().map(|claim| claim.key_hash));
    let (mut connection, mut outcomes) =
        (connection.begin().await?, vec![Written::Done; group.len()]);
    for (place, (game, claim)) in in_order {
        outcomes[place] = create(&mut connection, game, claim.as_ref()).await?;
    }
    connection.commit().await.map(|()| outcomes)
}

async fn create(
    connection: &mut DbConnection,
    game: &StoredGame,
    claim: Option<&Claim>,
) -> Result<Written, Error> {
    let StoredGame { origin, head, log } = game;
    let insert = format!(
        "INSERT INTO games ({}, id, game, created_ms, opening, seed, imported, house)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
         RETURNING number",
        HEAD_COLUMNS.join(", ")
    );
    let insert =
        connection.sql(AssertSqlSafe(insert)).bind_head(head).bind(origin.id).bind(&origin.game);
    let insert = insert.bind(origin.created_ms).bind(&origin.opening).bind(&origin.seed);
    let (number,): (i64,) = insert.bind(origin.imported).bind(&origin.house).one().await?;
    if let Some(Claim { key_hash, request_hash, .. }) = claim {
        let take = "INSERT INTO creations (key_hash, request_hash, game, created_ms)
                    VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let take = connection.sql(take).bind(&key_hash[..]).bind(&request_hash[..]);
        if take.bind(number).bind(origin.created_ms).run().await? == 0 {
            connection.sql("DELETE FROM games WHERE number = $1").bind(number).run().await?;
            return Ok(Written::Forestalled);
        }
    }
    if !log.is_empty() {
        let page = "INSERT INTO log_pages (game, page, entries) VALUES ($1, 0, $2)";
        connection.sql(page).bind(number).bind(log).run().await?;
    }
    Ok(Written::Done)
}
