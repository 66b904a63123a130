//! Commits to games, many at once. A statement costs far more than a row, so a group takes only a few.

use std::collections::HashSet;

use sqlx::AssertSqlSafe;
use uuid::Uuid;

use super::head::{HEAD_COLUMNS, parameters};
use super::records::{GameCommit, Written};
use crate::store::cluster::heartbeat::{GAMES_CHANNEL, payload};
use crate::store::db::connection::{DbConnection, DbPool};
use crate::store::db::error::Error;

/// Each count of rows is a statement of its own for SQLite to prepare and keep.
const ROWS_AT_ONCE: usize = 32;

pub async fn commit_all(
    writers: DbPool,
    node: Option<Uuid>,
    group: Vec<GameCommit>,
) -> Result<Vec<Written>, Error> {
    // A statement changes a row only once, so a game's later writes in the group lose.
    let mut seen = HashSet::new();
    let firsts: Vec<_> = group.iter().filter(|own| seen.insert(own.id)).collect();
    let mut connection = writers.get().await?;
    let updated = match node {
        Some(node) => in_postgres(&mut connection, node, &firsts).await?,
        None => in_sqlite(&mut connection, &firsts).await?,
    };
    let mut updated: HashSet<_> = updated.into_iter().map(|(id,)| id).collect();
    Ok(group.iter().map(|own| Written::done_if(updated.remove(&own.id))).collect())
}

const IS_NEXT: &str = "id = changes.game_id AND games.revision = changes.revision - 1";

/// Sets heads from `changes`. More conditions may follow.
fn update() -> String {
    let assignments = HEAD_COLUMNS.map(|column| format!("{column} = changes.{column}")).join(", ");
    format!("UPDATE games SET {assignments} FROM changes WHERE {IS_NEXT}")
}

fn placeholders(rows: usize, columns: usize) -> String {
    vec![format!("({})", vec!["?"; columns].join(",")); rows].join(",")
}

/// Each call waits for SQLite's thread and then for tokio's, so a small group's whole transaction is one.
/// A call that fails closes the connection, which rolls it back.
async fn in_sqlite(
    connection: &mut DbConnection,
    rows: &[&GameCommit],
) -> Result<Vec<(Uuid,)>, Error> {
    let (mut updated, last) = (Vec::new(), rows.len().div_ceil(ROWS_AT_ONCE) - 1);
    for (place, rows) in rows.chunks(ROWS_AT_ONCE).enumerate() {
        let mut call = connection.sql(AssertSqlSafe(format!(
            "{begin}
             WITH changes (game_id, revision, page, entries) AS (VALUES {pages})
             INSERT INTO log_pages (game, page, entries) SELECT number, page, entries FROM changes CROSS JOIN games
             WHERE {IS_NEXT} AND length(entries) > 0
             ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB);
             WITH changes ({columns}, game_id) AS (VALUES {heads}) {update} RETURNING id;
             {commit}",
            begin = if place == 0 { "BEGIN IMMEDIATE;" } else { "" },
            pages = placeholders(rows.len(), 4),
            columns = HEAD_COLUMNS.join(", "),
            heads = placeholders(rows.len(), HEAD_COLUMNS.len() + 1),
            update = update(),
            commit = if place == last { "COMMIT" } else { "" },
        )));
        for row in rows {
            call =
                call.bind(row.id).bind(row.head.revision).bind(row.from.page()).bind(&row.entries);
        }
        let call = rows.iter().fold(call, |call, row| call.bind_head(&row.head).bind(row.id));
        updated.extend(call.all::<(Uuid,)>().await?);
    }
    Ok(updated)
}

/// Every node locks its rows in order of id, so two groups never deadlock.
async fn in_postgres(
    connection: &mut DbConnection,
    node: Uuid,
    rows: &[&GameCommit],
) -> Result<Vec<(Uuid,)>, Error> {
    let sql = format!(
        "WITH locked AS MATERIALIZED (SELECT id FROM games WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE),
         changes AS (
             SELECT * FROM unnest({}) AS changes (game_id, page, entries, {})),
         updated AS ({} AND id = ANY(ARRAY(SELECT id FROM locked)) RETURNING id, number, page, entries),
         appended AS (
             INSERT INTO log_pages (game, page, entries) SELECT number, page, entries FROM updated WHERE entries <> ''
             ON CONFLICT (game, page) DO UPDATE SET entries = log_pages.entries || excluded.entries)
         SELECT id FROM updated, pg_notify('{GAMES_CHANNEL}', ${})",
        parameters(3 + HEAD_COLUMNS.len()),
        HEAD_COLUMNS.join(", "),
        update(),
        4 + HEAD_COLUMNS.len(),
    );
    fn each<'a, T>(rows: &[&'a GameCommit], field: impl Fn(&'a GameCommit) -> T) -> Vec<T> {
        rows.iter().map(|row| field(row)).collect()
    }
    connection
        .sql(AssertSqlSafe(sql))
        .bind_postgres(each(rows, |row| row.id))
        .bind_postgres(each(rows, |row| row.from.page()))
        .bind_postgres(each(rows, |row| &row.entries[..]))
        .bind_postgres(each(rows, |row| row.head.revision))
        .bind_postgres(each(rows, |row| row.head.seq))
        .bind_postgres(each(rows, |row| row.head.updated_ms))
        .bind_postgres(each(rows, |row| row.head.player.as_deref()))
        .bind_postgres(each(rows, |row| row.head.bot.as_deref()))
        .bind_postgres(each(rows, |row| row.head.bot_terms.as_deref()))
        .bind_postgres(each(rows, |row| row.head.driver))
        .bind_postgres(each(rows, |row| row.head.preset.as_deref()))
        .bind_postgres(each(rows, |row| row.head.is_assisted))
        .bind_postgres(each(rows, |row| row.head.is_over))
        .bind_postgres(each(rows, |row| row.head.score))
        .bind_postgres(each(rows, |row| row.head.move_count))
        .bind_postgres(each(rows, |row| row.head.state.as_str()))
        .bind_postgres(each(rows, |row| row.head.moved_ms))
        .bind_postgres(each(rows, |row| row.head.stopped_bot.as_deref()))
        .bind_postgres(each(rows, |row| row.head.title.as_deref()))
        .bind(payload(node, rows.iter().map(|row| row.id)))
        .all()
        .await
}
