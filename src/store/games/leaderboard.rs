//! The leaderboard, which reads no more results than it shows.

use jiff::Timestamp;
use jiff::tz::Offset;
use sqlx::AssertSqlSafe;

use super::records::Table;
use super::store::GameStore;
use crate::store::db::error::Error;

/// The period of the calendar, by UTC, that holds a moment.
#[derive(Clone, Copy)]
pub enum Period {
    Day(Timestamp),
    Week(Timestamp),
    Month(Timestamp),
}

impl Period {
    /// Its column in `results`, and its value there.
    fn column(self) -> (&'static str, i64) {
        let day = |moment: Timestamp| moment.as_second() / 86_400;
        match self {
            Self::Day(moment) => ("day", day(moment)),
            Self::Week(moment) => ("week", (day(moment) + 3) / 7),
            Self::Month(moment) => {
                let date = Offset::UTC.to_datetime(moment);
                ("month", 100 * i64::from(date.year()) + i64::from(date.month()))
            }
        }
    }
}

impl GameStore {
    /// The best results of a period, or of all time: a table for each preset and bot, with people first,
    /// and then their assisted play.
    pub async fn leaderboard(
        &self,
        game: &str,
        preset: Option<&str>,
        period: Option<Period>,
        limit: i64,
    ) -> Result<Vec<Table>, Error> {
        let mut connection = self.readers.get().await?;
        // The period is no parameter, so that PostgreSQL plans for how many results it has.
        let (index, within) = match period.map(Period::column) {
            Some((column, value)) => (column, format!("AND {column} = {value}")),
            None => ("rank", String::new()),
        };
        let results =
            connection.pick(format!("results INDEXED BY results_by_{index}"), "results".into());
        let ranked = format!("FROM {results} WHERE game = $1 {within}");
        // SELECT DISTINCT would read every result. This steps through the index from one name to the next.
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
                "SELECT (SELECT id FROM games WHERE games.number = results.number) AS id,
                     (SELECT created_ms FROM games WHERE games.number = results.number) AS created_ms,
                     player, score, move_count, finished_ms
                 {ranked} AND preset = $2 AND {bot} AND is_assisted = $3
                 ORDER BY bot, is_assisted, score DESC, number LIMIT $4"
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
