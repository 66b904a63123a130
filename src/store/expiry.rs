//! Deleting what is old. `docs/operating.md` states the rule.

use sqlx::{AssertSqlSafe, Encode, Postgres, Sqlite, Type};
use uuid::Uuid;

use super::db::connection::Record;
use super::{Error, Store};

/// No leaderboard shows more than 100 games.
const OLD_GAMES: &str = "
    SELECT id FROM games WHERE updated_ms < $1
    EXCEPT SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY game, preset, bot, is_assisted ORDER BY final_score DESC, number) AS place
        FROM games WHERE preset IS NOT NULL AND is_over) AS ranked
    WHERE place <= 100";

const OLD_JOBS: &str =
    "SELECT id FROM job_states WHERE created_ms < $1 AND status NOT IN ('queued', 'running')";

const OLD_MODELS_IN_SQLITE: &str = "
    SELECT hash FROM models WHERE created_ms < $1
    EXCEPT SELECT unhex(opening ->> '$.start.assist.model') FROM games
    EXCEPT SELECT unhex(bot_terms ->> '$.model') FROM games
    EXCEPT SELECT unhex(request ->> '$.model') FROM job_states";

/// By a pattern, since PostgreSQL's JSON functions fail on any document that holds an escaped NUL.
const OLD_MODELS_IN_POSTGRES: &str = r#"
    SELECT hash FROM models WHERE created_ms < $1
    EXCEPT SELECT decode(substring(json FROM '"model": ?"([0-9a-fA-F]{64})"'), 'hex') FROM (
        SELECT opening FROM games UNION ALL SELECT bot_terms FROM games UNION ALL SELECT request FROM job_states
    ) AS documents (json)"#;

impl Store {
    /// Gives how many games, jobs and models went. A model comes last, since a game or a job that
    /// goes may have been its last user.
    pub async fn expire(&self, before_ms: i64) -> Result<[u64; 3], Error> {
        let old_models =
            self.readers.get().await?.pick(OLD_MODELS_IN_SQLITE, OLD_MODELS_IN_POSTGRES);
        Ok([
            self.sweep::<Uuid>(OLD_GAMES, ["games", "id", "updated_ms"], before_ms).await?,
            self.sweep::<Uuid>(OLD_JOBS, ["job_states", "id", "created_ms"], before_ms).await?,
            self.sweep::<Vec<u8>>(old_models, ["models", "hash", "created_ms"], before_ms).await?,
        ])
    }

    /// Deletes each row that is found if it is still old. One at a time, so that moves are
    /// committed in between, and nodes that sweep together never deadlock.
    async fn sweep<Key>(
        &self,
        find: &'static str,
        [table, key, age]: [&'static str; 3],
        before_ms: i64,
    ) -> Result<u64, Error>
    where
        (Key,): Record,
        Key: Encode<'static, Sqlite> + Type<Sqlite> + Encode<'static, Postgres> + Type<Postgres>,
    {
        let old = self.readers.get().await?.patient().sql(find).bind(before_ms).all().await?;
        let mut count = 0;
        for (own,) in old {
            let delete =
                AssertSqlSafe(format!("DELETE FROM {table} WHERE {key} = $1 AND {age} < $2"));
            let mut connection = self.writers.get().await?.patient();
            count += connection.sql(delete).bind::<Key>(own).bind(before_ms).run().await?;
        }
        Ok(count)
    }
}
