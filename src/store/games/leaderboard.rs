//! The leaderboard, which reads no more games than it shows.

use sqlx::AssertSqlSafe;

use super::records::Table;
use super::store::GameStore;
use crate::store::db::error::Error;

impl GameStore {
    /// The best finished, ranked games: a table for each preset and bot, with people first,
    /// and then their assisted play.
    pub async fn leaderboard(
        &self,
        game: &str,
        preset: Option<&str>,
        limit: i64,
    ) -> Result<Vec<Table>, Error> {
        let mut connection = self.readers.get().await?;
        let games = connection.pick("games INDEXED BY games_by_rank", "games");
        let ranked = format!("FROM {games} WHERE game = $1 AND preset IS NOT NULL AND is_over");
        // SELECT DISTINCT would read every ranked game. This steps through the index from one name to the next.
        let candidates = AssertSqlSafe(format!(
            "WITH RECURSIVE presets (name) AS (
                 SELECT (SELECT preset {ranked} ORDER BY preset LIMIT 1)
                 UNION ALL
                 SELECT (SELECT preset {ranked} AND preset > name ORDER BY preset LIMIT 1)
                 FROM presets WHERE name IS NOT NULL),
             bots (name, bot_name) AS (
                 SELECT name, (SELECT bot {ranked} AND preset = name AND bot IS NOT NULL ORDER BY bot LIMIT 1)
                 FROM presets
                 UNION ALL
                 SELECT name, (SELECT bot {ranked} AND preset = name AND bot > bot_name ORDER BY bot LIMIT 1)
                 FROM bots WHERE bot_name IS NOT NULL)
             SELECT name AS preset, bot_name AS bot, is_assisted
             FROM bots, (SELECT FALSE AS is_assisted UNION ALL SELECT TRUE) AS kinds
             WHERE name IS NOT NULL ORDER BY name, bot_name NULLS FIRST, is_assisted"
        ));
        let mut tables: Vec<Table> = connection.sql(candidates).bind(game).all().await?;
        // Not in SQL: a client's text may hold a NUL, which PostgreSQL's cannot.
        tables.retain(|table| preset.is_none_or(|preset| preset == table.preset));
        for table in &mut tables {
            let bot = if table.bot.is_some() { "bot = $5" } else { "bot IS NULL" };
            // PostgreSQL sees that the index gives this order only if a null `bot` is part of it.
            let leaders = connection.sql(AssertSqlSafe(format!(
                "SELECT id, player, score, move_count, created_ms
                 {ranked} AND preset = $2 AND {bot} AND is_assisted = $3
                 ORDER BY bot, is_assisted, final_score DESC, number LIMIT $4"
            )));
            let leaders =
                leaders.bind(game).bind(&table.preset).bind(table.is_assisted).bind(limit);
            table.leaders =
                table.bot.iter().fold(leaders, |leaders, bot| leaders.bind(bot)).all().await?;
        }
        tables.retain(|table| !table.leaders.is_empty());
        Ok(tables)
    }
}
