//! Players, and the games that belong to them.

use sqlx::FromRow;
use uuid::Uuid;

use super::db::connection::DbPool;
use super::db::error::Error;

#[derive(Clone, FromRow)]
pub struct StoredPlayer {
    pub id: Uuid,
    pub created_ms: i64,
    pub name: Option<String>,
}

#[derive(FromRow)]
pub struct PlayersGame {
    pub number: i64,
    pub id: Uuid,
    pub game: String,
    pub state: String,
}

/// A player's highest result in one table of a leaderboard.
#[derive(FromRow)]
pub struct Best {
    pub id: Uuid,
    pub game: String,
    pub preset: String,
    pub is_assisted: bool,
    pub score: i64,
    pub move_count: i64,
    pub finished_ms: i64,
}

pub struct PlayerStore {
    pub(super) readers: DbPool,
    pub(super) writers: DbPool,
}

impl PlayerStore {
    pub async fn create(&self, player: &StoredPlayer) -> Result<(), Error> {
        let mut connection = self.writers.get().await?;
        let insert =
            connection.sql("INSERT INTO players (id, created_ms, name) VALUES ($1, $2, $3)");
        insert.bind(player.id).bind(player.created_ms).bind(&player.name).run().await.map(drop)
    }

    pub async fn read(&self, id: Uuid) -> Result<Option<StoredPlayer>, Error> {
        self.readers
            .get()
            .await?
            .sql("SELECT * FROM players WHERE id = $1")
            .bind(id)
            .optional()
            .await
    }

    pub async fn rename(&self, id: Uuid, name: Option<&str>) -> Result<(), Error> {
        let sql = "UPDATE players SET name = $2 WHERE id = $1";
        self.writers.get().await?.sql(sql).bind(id).bind(name).run().await.map(drop)
    }

    pub async fn owns(&self, id: Uuid, game: Uuid) -> Result<bool, Error> {
        let mut connection = self.readers.get().await?;
        let found = connection.sql("SELECT number FROM games WHERE id = $1 AND owner = $2");
        Ok(found.bind(game).bind(id).optional::<(i64,)>().await?.is_some())
    }

    /// A player's games that are numbered below `before`, newest first.
    pub async fn games(
        &self,
        id: Uuid,
        is_over: Option<bool>,
        before: i64,
        limit: i64,
    ) -> Result<Vec<PlayersGame>, Error> {
        let sql = "SELECT number, id, game, state FROM games
                   WHERE owner = $1 AND number < $2 AND is_over = coalesce($3, is_over)
                   ORDER BY number DESC LIMIT $4";
        let mut connection = self.readers.get().await?;
        connection.sql(sql).bind(id).bind(before).bind(is_over).bind(limit).all().await
    }

    /// Of the games that the player played, and not those of their bots.
    pub async fn bests(&self, id: Uuid) -> Result<Vec<Best>, Error> {
        let sql = "SELECT * FROM (
                       SELECT games.id, results.*, row_number() OVER (
                           PARTITION BY results.game, results.preset, results.is_assisted
                           ORDER BY results.score DESC, results.number) AS place
                       FROM games CROSS JOIN results
                       WHERE owner = $1 AND results.number = games.number AND results.bot IS NULL
                   ) AS ranked WHERE place = 1 ORDER BY game, preset, is_assisted";
        self.readers.get().await?.sql(sql).bind(id).all().await
    }
}
