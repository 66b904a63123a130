//! The changes that can be made to stored games.

use sqlx::query::QueryScalar;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Result, Sqlite, SqliteConnection, query, query_scalar};
use uuid::Uuid;

use super::{Claim, Head, StoredGame};

/// A commit appends to the page of its first entry, so a 30,000-move game is about 120 rows.
const ENTRIES_PER_PAGE: i64 = 256;

pub enum Write {
    Create {
        game: StoredGame,
        claim: Option<Claim>,
    },
    /// Appends to the log and replaces the head, if the head still stands at `from_seq`.
    Advance {
        id: Uuid,
        from_seq: i64,
        entries: Vec<u8>,
        head: Head,
    },
    Delete {
        id: Uuid,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Done,
    /// Another write came first: the key is taken, the head has moved or the game is gone.
    /// Nothing was changed, and the rest of the group is unharmed.
    Forestalled,
}

impl Write {
    pub(super) async fn apply(&self, database: &mut SqliteConnection) -> Result<Written> {
        let is_done = match self {
            Self::Create { game, claim } => create(database, game, claim.as_ref()).await?,
            Self::Advance { id, from_seq, entries, head } => {
                advance(database, *id, *from_seq, entries, head).await?
            }
            Self::Delete { id } => {
                query("DELETE FROM games WHERE id = ?")
                    .bind(id)
                    .execute(database)
                    .await?
                    .rows_affected()
                    > 0
            }
        };
        Ok(if is_done { Written::Done } else { Written::Forestalled })
    }
}

async fn create(
    database: &mut SqliteConnection,
    game: &StoredGame,
    claim: Option<&Claim>,
) -> Result<bool> {
    let StoredGame { origin, head, log } = game;
    if let Some(claim) = claim {
        let lapsed = query("DELETE FROM creations WHERE created_ms < ?").bind(claim.oldest_ms);
        lapsed.execute(&mut *database).await?;
        let taken = query("SELECT 1 FROM creations WHERE key_hash = ?").bind(&claim.key_hash[..]);
        if taken.fetch_optional(&mut *database).await?.is_some() {
            return Ok(false);
        }
    }
    let insert = "INSERT INTO games (
                      seq, updated_ms, player, bot, bot_terms, preset, is_assisted, is_over, score, move_count,
                      state, id, game, created_ms, opening, seed, imported, house)
                  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number";
    let number = starting_with_head(insert, head)
        .bind(origin.id)
        .bind(&origin.game)
        .bind(origin.created_ms)
        .bind(&origin.opening)
        .bind(&origin.seed)
        .bind(origin.imported)
        .bind(&origin.house)
        .fetch_one(&mut *database)
        .await?;
    if let Some(claim) = claim {
        query(
            "INSERT INTO creations (key_hash, request_hash, game, created_ms) VALUES (?, ?, ?, ?)",
        )
        .bind(&claim.key_hash[..])
        .bind(&claim.request_hash[..])
        .bind(number)
        .bind(origin.created_ms)
        .execute(&mut *database)
        .await?;
    }
    append(database, number, 0, log).await?;
    Ok(true)
}

async fn advance(
    database: &mut SqliteConnection,
    id: Uuid,
    from_seq: i64,
    entries: &[u8],
    head: &Head,
) -> Result<bool> {
    let update = "UPDATE games
                  SET seq = ?, updated_ms = ?, player = ?, bot = ?, bot_terms = ?, preset = ?,
                      is_assisted = ?, is_over = ?, score = ?, move_count = ?, state = ?
                  WHERE id = ? AND seq = ? RETURNING number";
    let number = starting_with_head(update, head)
        .bind(id)
        .bind(from_seq)
        .fetch_optional(&mut *database)
        .await?;
    if let Some(number) = number {
        append(database, number, from_seq, entries).await?;
    }
    Ok(number.is_some())
}

/// A statement whose first eleven parameters are a head, and which gives a game's number.
fn starting_with_head<'q>(
    sql: &'static str,
    head: &'q Head,
) -> QueryScalar<'q, Sqlite, i64, SqliteArguments> {
    query_scalar(sql)
        .bind(head.seq)
        .bind(head.updated_ms)
        .bind(&head.player)
        .bind(&head.bot)
        .bind(&head.bot_terms)
        .bind(&head.preset)
        .bind(head.is_assisted)
        .bind(head.is_over)
        .bind(head.score)
        .bind(head.move_count)
        .bind(&head.state)
}

async fn append(
    database: &mut SqliteConnection,
    game: i64,
    from_seq: i64,
    entries: &[u8],
) -> Result<()> {
    if !entries.is_empty() {
        let upsert = "INSERT INTO log_pages (game, page, entries) VALUES (?, ?, ?)
                      ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)";
        query(upsert)
            .bind(game)
            .bind(from_seq / ENTRIES_PER_PAGE)
            .bind(entries)
            .execute(database)
            .await?;
    }
    Ok(())
}
