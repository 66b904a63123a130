//! Inserting new games.

use sqlx::AssertSqlSafe;

use super::head::{HEAD_COLUMNS, parameters};
use super::records::{IdempotencyKey, Origin, StoredGame, Written};
use crate::store::db::connection::{DbConnection, DbPool};
use crate::store::db::error::Error;

pub async fn create_all(
    writers: DbPool,
    group: Vec<(StoredGame, Option<IdempotencyKey>)>,
) -> Result<Vec<Written>, Error> {
    let mut connection = writers.get().await?;
    let keys: Vec<_> = group.iter().filter_map(|(_, key)| key.as_ref()).collect();
    free_lapsed_keys(&mut connection, keys).await?;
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

/// Inserts a game with its entry in a challenge, unless that has no seat left or has its player already.
pub async fn enter(
    writers: &DbPool,
    game: &StoredGame,
    key: Option<&IdempotencyKey>,
) -> Result<Written, Error> {
    let mut connection = writers.get().await?;
    free_lapsed_keys(&mut connection, key).await?;
    let mut connection = connection.begin().await?;
    let outcome = match free_seat(&mut connection, &game.origin).await? {
        Some(seat) if create(&mut connection, game, key).await? == Written::Done => {
            take_seat(&mut connection, game, seat).await.map(|()| Written::Done)?
        }
        _ => Written::Conflict,
    };
    connection.commit().await.map(|()| outcome)
}

/// It locks the challenge, so that entrants are seated one at a time.
async fn free_seat(connection: &mut DbConnection, origin: &Origin) -> Result<Option<i64>, Error> {
    let lock = "UPDATE challenges SET entrants = entrants
                WHERE id = $1 AND (seats IS NULL OR entrants < seats) RETURNING entrants + 1";
    let seat = connection.sql(lock).bind(origin.challenge).optional::<(i64,)>().await?;
    let earlier = connection.sql("SELECT seat FROM entries WHERE challenge = $1 AND owner = $2");
    let earlier = earlier.bind(origin.challenge).bind(origin.owner).optional::<(i64,)>().await?;
    Ok(seat.filter(|_| earlier.is_none()).map(|(seat,)| seat))
}

async fn take_seat(
    connection: &mut DbConnection,
    StoredGame { origin, head, .. }: &StoredGame,
    seat: i64,
) -> Result<(), Error> {
    let insert = "INSERT INTO entries (id, challenge, seat, owner, is_bot, bot, player, is_over, score, move_count)
                  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, 0)";
    let insert = connection.sql(insert).bind(origin.id).bind(origin.challenge).bind(seat);
    let insert = insert.bind(origin.owner).bind(head.bot.is_some()).bind(&head.bot);
    insert.bind(&head.player).bind(head.is_over).run().await?;
    let count = connection.sql("UPDATE challenges SET entrants = $2 WHERE id = $1");
    count.bind(origin.challenge).bind(seat).run().await.map(drop)
}

async fn free_lapsed_keys(
    connection: &mut DbConnection,
    keys: impl IntoIterator<Item = &IdempotencyKey>,
) -> Result<(), Error> {
    if let Some(oldest_ms) = keys.into_iter().map(|key| key.oldest_ms).max() {
        connection.sql("DELETE FROM creations WHERE created_ms < $1").bind(oldest_ms).run().await?;
    }
    Ok(())
}

async fn create(
    connection: &mut DbConnection,
    game: &StoredGame,
    key: Option<&IdempotencyKey>,
) -> Result<Written, Error> {
    let StoredGame { origin, head, log } = game;
    let insert = format!(
        "INSERT INTO games ({}, id, game, created_ms, opening, seed, imported, house, owner, challenge, role)
         VALUES ({}) RETURNING number",
        HEAD_COLUMNS.join(", "),
        parameters(HEAD_COLUMNS.len() + 10),
    );
    let insert =
        connection.sql(AssertSqlSafe(insert)).bind_head(head).bind(origin.id).bind(&origin.game);
    let insert = insert.bind(origin.created_ms).bind(&origin.opening).bind(&origin.seed);
    let (number,): (i64,) = insert
        .bind(origin.imported)
        .bind(&origin.house)
        .bind(origin.owner)
        .bind(origin.challenge)
        .bind(origin.role)
        .one()
        .await?;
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
