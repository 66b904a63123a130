//! The questions that can be asked of stored games.

use sqlx::{query, query_as, query_scalar};
use uuid::Uuid;

use super::{Claim, Creation, Error, Store, StoredGame, Table};

impl Store {
    /// Fails if the database cannot be read.
    pub async fn ping(&self) -> Result<(), Error> {
        query("SELECT 1 FROM games LIMIT 1").fetch_optional(&self.readers).await?;
        Ok(())
    }

    pub async fn load(&self, game: &str, id: Uuid) -> Result<Option<StoredGame>, Error> {
        // One transaction, so that the head and the log are of the same moment.
        let mut moment = self.readers.begin().await?;
        let row = query_as("SELECT * FROM games WHERE id = ? AND game = ?").bind(id).bind(game);
        let mut stored: Option<StoredGame> = row.fetch_optional(&mut *moment).await?;
        if let Some(stored) = &mut stored {
            let pages = "SELECT entries FROM log_pages
                         WHERE game = (SELECT number FROM games WHERE id = ?) ORDER BY page";
            let pages: Vec<Vec<u8>> = query_scalar(pages).bind(id).fetch_all(&mut *moment).await?;
            stored.log = pages.concat();
        }
        moment.commit().await?;
        Ok(stored)
    }

    pub async fn creation(&self, claim: &Claim) -> Result<Option<Creation>, Error> {
        let sql = "SELECT games.id, creations.request_hash = ? AS is_same_request
                   FROM creations JOIN games ON games.number = creations.game
                   WHERE creations.key_hash = ? AND creations.created_ms >= ?";
        let found = query_as(sql)
            .bind(&claim.request_hash[..])
            .bind(&claim.key_hash[..])
            .bind(claim.oldest_ms);
        Ok(found.fetch_optional(&self.readers).await?)
    }

    /// The numbers and states of the games numbered below `before`, newest first.
    pub async fn list(
        &self,
        game: &str,
        is_over: Option<bool>,
        before: i64,
        limit: i64,
    ) -> Result<Vec<(i64, String)>, Error> {
        let filtered = match is_over {
            Some(is_over) => query_as(
                "SELECT number, state FROM games WHERE is_over = ? AND game = ? AND number < ?
                 ORDER BY number DESC LIMIT ?",
            )
            .bind(is_over),
            None => query_as(
                "SELECT number, state FROM games WHERE game = ? AND number < ? ORDER BY number DESC LIMIT ?",
            ),
        };
        Ok(filtered.bind(game).bind(before).bind(limit).fetch_all(&self.readers).await?)
    }

    /// The unfinished games that are in a bot's hands, other than the house's.
    pub async fn bot_games(&self, game: &str) -> Result<Vec<Uuid>, Error> {
        let sql = "SELECT id FROM games WHERE game = ? AND is_over = 0 AND bot IS NOT NULL AND house IS NULL";
        Ok(query_scalar(sql).bind(game).fetch_all(&self.readers).await?)
    }

    /// The game that a house channel left unfinished.
    pub async fn house_game(&self, game: &str, channel: &str) -> Result<Option<Uuid>, Error> {
        let sql =
            "SELECT id FROM games WHERE game = ? AND house = ? AND is_over = 0 AND bot IS NOT NULL";
        Ok(query_scalar(sql).bind(game).bind(channel).fetch_optional(&self.readers).await?)
    }

    /// The best finished, ranked games: a table for each preset and bot, with people first,
    /// and then their assisted play.
    pub async fn leaderboard(
        &self,
        game: &str,
        preset: Option<&str>,
        limit: i64,
    ) -> Result<Vec<Table>, Error> {
        let tables = "SELECT DISTINCT preset, bot, is_assisted FROM games
                      WHERE game = ?1 AND preset IS NOT NULL AND is_over = 1 AND (?2 IS NULL OR preset = ?2)
                      ORDER BY preset, bot, is_assisted";
        let leaders = "SELECT id, player, score, move_count, created_ms FROM games
                       WHERE game = ? AND preset = ? AND bot IS ? AND is_assisted = ? AND is_over = 1
                       ORDER BY score DESC, number LIMIT ?";
        let mut tables: Vec<Table> =
            query_as(tables).bind(game).bind(preset).fetch_all(&self.readers).await?;
        for table in &mut tables {
            let best = query_as(leaders).bind(game).bind(&table.preset).bind(&table.bot);
            let best = best.bind(table.is_assisted).bind(limit);
            table.leaders = best.fetch_all(&self.readers).await?;
        }
        Ok(tables)
    }
}
