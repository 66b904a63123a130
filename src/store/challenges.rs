//! Challenges and their standings. Triggers keep each entry in step with its game.

use sqlx::{AssertSqlSafe, FromRow};
use uuid::Uuid;

use super::db::connection::DbPool;
use super::db::error::Error;

#[derive(FromRow)]
pub struct StoredChallenge {
    pub id: Uuid,
    pub created_ms: i64,
    pub date: Option<String>,
    pub opening: String,
    pub seed: Vec<u8>,
    #[sqlx(flatten)]
    pub status: ChallengeStatus,
}

#[derive(Clone, Copy, Default, FromRow)]
pub struct ChallengeStatus {
    pub closes_ms: Option<i64>,
    pub seats: Option<i64>,
    pub entrants: i64,
    /// Once every seat is taken: the fewest moves of any person who has yet to finish.
    pub slowest: Option<i64>,
    /// Whether every seat is taken, and every entrant has finished.
    pub is_complete: bool,
}

/// Only a full challenge has its entries read, and seats are few.
const STATUS: &str = "closes_ms, seats, entrants,
    CASE WHEN entrants >= seats THEN (
        SELECT min(move_count) FROM entries WHERE challenge = challenges.id AND NOT is_over AND NOT is_bot
    ) END AS slowest,
    CASE WHEN entrants >= seats THEN NOT EXISTS (
        SELECT 1 FROM entries WHERE challenge = challenges.id AND NOT is_over
    ) ELSE FALSE END AS is_complete";

#[derive(Clone, PartialEq, FromRow)]
pub struct StoredEntry {
    /// That of its game.
    pub id: Uuid,
    pub seat: i64,
    pub player: Option<String>,
    pub bot: Option<String>,
    pub score: i64,
    pub move_count: i64,
    pub is_over: bool,
}

pub struct ChallengeStore {
    pub(super) readers: DbPool,
    pub(super) writers: DbPool,
}

impl ChallengeStore {
    /// A second challenge for one date is dropped.
    pub async fn create(&self, game: &str, challenge: &StoredChallenge) -> Result<(), Error> {
        let StoredChallenge { id, created_ms, date, opening, seed, status } = challenge;
        let sql =
            "INSERT INTO challenges (id, game, created_ms, date, opening, seed, closes_ms, seats)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING";
        let mut connection = self.writers.get().await?;
        let insert = connection.sql(sql).bind(id).bind(game).bind(created_ms).bind(date);
        insert
            .bind(opening)
            .bind(seed)
            .bind(status.closes_ms)
            .bind(status.seats)
            .run()
            .await
            .map(drop)
    }

    pub async fn read(&self, game: &str, id: Uuid) -> Result<Option<StoredChallenge>, Error> {
        self.readers.get().await?.sql(select_by("id")).bind(game).bind(id).optional().await
    }

    pub async fn daily(&self, game: &str, date: &str) -> Result<Option<StoredChallenge>, Error> {
        self.readers.get().await?.sql(select_by("date")).bind(game).bind(date).optional().await
    }

    pub async fn status(&self, id: Uuid) -> Result<Option<ChallengeStatus>, Error> {
        let sql = AssertSqlSafe(format!("SELECT {STATUS} FROM challenges WHERE id = $1"));
        self.readers.get().await?.sql(sql).bind(id).optional().await
    }

    /// The best entries first: of bots, of people, or with no `is_bot` of both.
    pub async fn standings(
        &self,
        id: Uuid,
        is_bot: Option<bool>,
        limit: i64,
    ) -> Result<Vec<StoredEntry>, Error> {
        let sql = format!(
            "SELECT * FROM entries WHERE challenge = $1 {} ORDER BY score DESC, seat LIMIT $2",
            of_kind(is_bot)
        );
        self.readers.get().await?.sql(AssertSqlSafe(sql)).bind(id).bind(limit).all().await
    }

    pub async fn entry_of(&self, id: Uuid, owner: Uuid) -> Result<Option<StoredEntry>, Error> {
        let sql = "SELECT * FROM entries WHERE challenge = $1 AND owner = $2";
        self.readers.get().await?.sql(sql).bind(id).bind(owner).optional().await
    }

    /// An entry's place in those standings, from 1.
    pub async fn rank(
        &self,
        id: Uuid,
        is_bot: Option<bool>,
        entry: &StoredEntry,
    ) -> Result<i64, Error> {
        let sql = format!(
            "SELECT 1 + count(*) FROM entries WHERE challenge = $1 {} AND score >= $2 AND (score > $2 OR seat < $3)",
            of_kind(is_bot)
        );
        let mut connection = self.readers.get().await?;
        let count = connection.sql(AssertSqlSafe(sql)).bind(id).bind(entry.score).bind(entry.seat);
        Ok(count.one::<(i64,)>().await?.0)
    }
}

fn select_by(column: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT id, created_ms, date, opening, seed, {STATUS} FROM challenges WHERE game = $1 AND {column} = $2"
    ))
}

fn of_kind(is_bot: Option<bool>) -> String {
    is_bot.map(|is_bot| format!("AND is_bot = {is_bot}")).unwrap_or_default()
}
