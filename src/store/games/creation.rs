//! Inserting new games, many at once.

use sqlx::AssertSqlSafe;

use super::head::{HEAD_COLUMNS, parameters};
use super::records::{IdempotencyKey, StoredGame, Written};
use crate::store::db::connection::{DbConnection, DbPool};
use crate::store::db::error::Error;

pub async fn create_all(
    writers: DbPool,
    group: Vec<(StoredGame, Option<IdempotencyKey>)>,
) -> Result<Vec<Written>, Error> {
    let mut connection = writers.get().await?;
    if let Some(oldest_ms) = group.iter().filter_map(|own| Some(own.1.as_ref()?.oldest_ms)).max() {
        connection.sql("DELETE FROM creations WHERE created_ms < $1").bind(oldest_ms).run().await?;
    }
    // Every node takes its keys in order, so two groups never deadlock.
    let mut in_order: Vec<_> = group.iter().enumerate().collect();
    in_order.sort_by_key(|(_, (_, key))| key.as_ref().map(|key| key.key_hash));
    let (mut connection, mut outcomes) =
        (connection.begin().await?, vec![Written::Done; group.len()]);
    for (place, (game, key)) in in_order {
        outcomes[place] = create(&mut connection, game, key.as_ref()).await?;
    }
    connection.commit().await.map(|()| outcomes)
}

async fn create(
    connection: &mut DbConnection,
    game: &StoredGame,
    key: Option<&IdempotencyKey>,
) -> Result<Written, Error> {
    let StoredGame { origin, head, log } = game;
    let insert = format!(
        "INSERT INTO games ({}, id, game, created_ms, opening, seed, imported, house, owner)
         VALUES ({}) RETURNING number",
        HEAD_COLUMNS.join(", "),
        parameters(HEAD_COLUMNS.len() + 8),
    );
    let insert =
        connection.sql(AssertSqlSafe(insert)).bind_head(head).bind(origin.id).bind(&origin.game);
    let insert = insert.bind(origin.created_ms).bind(&origin.opening).bind(&origin.seed);
    let (number,): (i64,) =
        insert.bind(origin.imported).bind(&origin.house).bind(origin.owner).one().await?;
    if let Some(IdempotencyKey { key_hash, request_hash, .. }) = key {
        let insert = "INSERT INTO creations (key_hash, request_hash, game, created_ms)
                    VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let insert = connection.sql(insert).bind(&key_hash[..]).bind(&request_hash[..]);
        if insert.bind(number).bind(origin.created_ms).run().await? == 0 {
            connection.sql("DELETE FROM games WHERE number = $1").bind(number).run().await?;
            return Ok(Written::Conflict);
        }
    }
    if !log.is_empty() {
        let page = "INSERT INTO log_pages (game, page, entries) VALUES ($1, 0, $2)";
        connection.sql(page).bind(number).bind(log).run().await?;
    }
    Ok(Written::Done)
}
