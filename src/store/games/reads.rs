//! Loading and listing games.

use sqlx::{AssertSqlSafe, FromRow};
use uuid::Uuid;

use super::records::{BotGame, Creation, IdempotencyKey, LogOffset, StoredGame};
use super::store::GameStore;
use crate::store::db::connection::DbConnection;
use crate::store::db::error::Error;

#[derive(FromRow)]
struct Loaded {
    #[sqlx(flatten)]
    game: StoredGame,
    pages: Option<Vec<u8>>,
    earlier_bytes: i64,
}

impl GameStore {
    /// A game, with the part of its log that comes after `known`.
    pub async fn load(
        &self,
        game: &str,
        id: Uuid,
        known: LogOffset,
    ) -> Result<Option<StoredGame>, Error> {
        let mut connection = self.readers.get().await?;
        // One statement, so that the head and the log are of the same moment.
        let sql = format!(
            "SELECT *,
                 (SELECT CAST(string_agg(entries, '' ORDER BY page) AS {}) FROM log_pages
                  WHERE log_pages.game = number AND page >= $3) AS pages,
                 (SELECT coalesce(sum(length(entries)), 0) FROM log_pages
                  WHERE log_pages.game = number AND page < $3) AS earlier_bytes
             FROM games WHERE id = $1 AND game = $2",
            connection.pick("BLOB", "bytea")
        );
        let row = connection.sql(AssertSqlSafe(sql)).bind(id).bind(game).bind(known.page());
        Ok(row.optional().await?.map(|Loaded { game, pages, earlier_bytes }| {
            let mut log = pages.unwrap_or_default();
            log.drain(..known.bytes.saturating_sub(earlier_bytes as usize).min(log.len()));
            StoredGame { log, ..game }
        }))
    }

    pub async fn exists(&self, game: &str, id: Uuid) -> Result<bool, Error> {
        let mut connection = self.readers.get().await?;
        let found = connection.sql("SELECT number FROM games WHERE id = $1 AND game = $2");
        Ok(found.bind(id).bind(game).optional::<(i64,)>().await?.is_some())
    }

    /// The size of a game's log, without reading it.
    pub async fn log_bytes(&self, id: Uuid) -> Result<usize, Error> {
        let sql = "SELECT coalesce(sum(length(entries)), 0) FROM log_pages
            WHERE game = (SELECT number FROM games WHERE id = $1)";
        let (bytes,): (i64,) = self.readers.get().await?.sql(sql).bind(id).one().await?;
        Ok(bytes as usize)
    }

    pub async fn creation(&self, key: &IdempotencyKey) -> Result<Option<Creation>, Error> {
        let sql = "SELECT games.id, creations.request_hash = $1 AS is_same_request
                   FROM creations JOIN games ON games.number = creations.game
                   WHERE creations.key_hash = $2 AND creations.created_ms >= $3";
        let mut connection = self.readers.get().await?;
        let found = connection.sql(sql).bind(&key.request_hash[..]).bind(&key.key_hash[..]);
        found.bind(key.oldest_ms).optional().await
    }

    /// The numbers and states of the games numbered below `before`, newest first. It leaves out
    /// those of challenges.
    pub async fn list(
        &self,
        game: &str,
        is_over: Option<bool>,
        before: i64,
        limit: i64,
    ) -> Result<Vec<(i64, String)>, Error> {
        let mut connection = self.readers.get().await?;
        let status = is_over.map(|is_over| format!("AND is_over = {is_over}")).unwrap_or_default();
        let in_sqlite = format!("game = $1 {status} AND number < $2 ORDER BY number DESC");
        // Given that, PostgreSQL may walk all games by number. These orders are those of one index each.
        let in_postgres = match is_over {
            None => {
                "game >= $1 AND (game, number) < ($1, $2) ORDER BY game DESC, number DESC".into()
            }
            Some(is_over) => format!(
                "game = $1 AND is_over >= {is_over} AND (is_over, number) < ({is_over}, $2)
                 ORDER BY is_over DESC, number DESC"
            ),
        };
        let page = connection.pick(in_sqlite, in_postgres);
        let sql = AssertSqlSafe(format!(
            "SELECT number, state FROM games WHERE challenge IS NULL AND {page} LIMIT $3"
        ));
        connection.sql(sql).bind(game).bind(before).bind(limit).all().await
    }

    /// The same, of the games that have moved since that time and have not stopped.
    pub async fn list_moving(
        &self,
        game: &str,
        since_ms: i64,
        before: i64,
        limit: i64,
    ) -> Result<Vec<(i64, String)>, Error> {
        // In one query, the order would have the database walk every unfinished game.
        let sql = "WITH moving AS MATERIALIZED (SELECT number FROM games WHERE game = $1 AND moved_ms >= $2)
                   SELECT number, (SELECT state FROM games WHERE games.number = page.number)
                   FROM (SELECT number FROM moving WHERE number < $3 ORDER BY number DESC LIMIT $4) AS page
                   ORDER BY number DESC";
        let mut connection = self.readers.get().await?;
        connection.sql(sql).bind(game).bind(since_ms).bind(before).bind(limit).all().await
    }

    /// The unfinished games of bots other than the house's that no other node drives.
    pub async fn unfinished_bot_games(&self, game: &str) -> Result<Vec<BotGame>, Error> {
        let mut connection = self.readers.get().await?;
        let sql = format!(
            "SELECT id, driver, bot_terms FROM games WHERE {} AND house IS NULL",
            drivable_here(&connection)
        );
        connection.sql(AssertSqlSafe(sql)).bind(game).bind(self.node).all().await
    }

    /// A game that a house channel left unfinished, here or on a node that has gone, with its driver.
    pub async fn house_game(
        &self,
        game: &str,
        channel: &str,
    ) -> Result<Option<(Uuid, Option<Uuid>)>, Error> {
        let mut connection = self.readers.get().await?;
        let sql = format!(
            "SELECT id, driver FROM games WHERE {} AND house = $3 LIMIT 1",
            drivable_here(&connection)
        );
        connection.sql(AssertSqlSafe(sql)).bind(game).bind(self.node).bind(channel).optional().await
    }
}

/// Unfinished bot games of kind `$1` whose driver is node `$2` or has gone. In SQLite there is no other node.
fn drivable_here(connection: &DbConnection) -> String {
    let has_gone =
        connection.pick("TRUE", "NOT EXISTS (SELECT 1 FROM nodes WHERE nodes.id = driver)");
    format!("game = $1 AND bot IS NOT NULL AND NOT is_over AND (driver = $2 OR {has_gone})")
}
