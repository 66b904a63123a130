//! Deleting what is old. `docs/operating.md` states the rule.

use std::collections::{HashMap, HashSet};

use sqlx::{AssertSqlSafe, Encode, Postgres, Sqlite, Type};
use uuid::Uuid;

use super::db::connection::Record;
use super::{Error, Store};

/// The most keys that a sweep holds at once.
const BATCH: usize = 500;
/// No table of a leaderboard shows more games.
const LEADERS: i64 = 100;

/// Which old things are deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expiry {
    /// Games that never had a move, not even one that was undone.
    UnplayedGames,
    /// Games, finished jobs, and models that nothing names.
    Everything,
}

/// No game made after the newest old one can be old.
const MADE_EARLY: &str = "number <= (
    SELECT number FROM games WHERE created_ms < $1 ORDER BY created_ms DESC, number DESC LIMIT 1)";

/// A change of settings is the byte F1 in a log, so any other byte is part of a move or an undo.
const UNPLAYED_IN_SQLITE: &str = "is_at_start AND NOT EXISTS (
    SELECT 1 FROM log_pages WHERE log_pages.game = number AND replace(hex(entries), 'F1', '') <> '')";
const UNPLAYED_IN_POSTGRES: &str = r"is_at_start AND NOT EXISTS (
    SELECT 1 FROM log_pages WHERE log_pages.game = number AND btrim(entries, '\xf1') <> '')";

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
    /// Gives how many games, jobs and models were deleted. Models come last, since a game or a job
    /// that is deleted may have been the last to name one.
    ///
    /// Rows are deleted one at a time and only if still old, so that moves are committed in between,
    /// and nodes that sweep together never deadlock.
    pub async fn expire(&self, expiry: Expiry, before_ms: i64) -> Result<[u64; 3], Error> {
        let (unplayed, old_models) = self.readers.get().await?.pick(
            (UNPLAYED_IN_SQLITE, OLD_MODELS_IN_SQLITE),
            (UNPLAYED_IN_POSTGRES, OLD_MODELS_IN_POSTGRES),
        );
        if expiry == Expiry::UnplayedGames {
            return Ok([self.sweep_games(unplayed, before_ms).await?, 0, 0]);
        }
        let games = self.sweep_games(MADE_EARLY, before_ms).await?;
        let jobs = self.sweep::<Uuid>(OLD_JOBS, ["job_states", "id"], before_ms).await?;
        // Finding which models are in use reads every game, so it waits until one is old.
        let any = "SELECT game FROM models WHERE created_ms < $1 LIMIT 1";
        let any =
            self.readers.get().await?.sql(any).bind(before_ms).optional::<(String,)>().await?;
        let models = match any {
            Some(_) => self.sweep::<Vec<u8>>(old_models, ["models", "hash"], before_ms).await?,
            None => 0,
        };
        Ok([games, jobs, models])
    }

    /// Deletes the old games that meet `condition`, except those on a leaderboard.
    async fn sweep_games(&self, condition: &str, before_ms: i64) -> Result<u64, Error> {
        let (mut leaders, mut after, mut count) = (HashMap::new(), 0_i64, 0);
        loop {
            let find = AssertSqlSafe(format!(
                "SELECT number, id, game FROM games WHERE {condition} AND updated_ms < $1 AND number > $2
                 ORDER BY number LIMIT {BATCH}"
            ));
            let old: Vec<(i64, Uuid, String)> = self
                .readers
                .get()
                .await?
                .patient()
                .sql(find)
                .bind(before_ms)
                .bind(after)
                .all()
                .await?;
            for (number, id, game) in &old {
                if !leaders.contains_key(game) {
                    leaders.insert(game.clone(), self.leaders(game).await?);
                }
                if !leaders[game].contains(id) {
                    let delete = "DELETE FROM games WHERE number = $1 AND updated_ms < $2";
                    let mut connection = self.writers.get().await?;
                    count += connection.sql(delete).bind(number).bind(before_ms).run().await?;
                }
                after = *number;
            }
            if old.len() < BATCH {
                return Ok(count);
            }
        }
    }

    async fn leaders(&self, game: &str) -> Result<HashSet<Uuid>, Error> {
        let tables = self.games.leaderboard(game, None, LEADERS).await?;
        Ok(tables.iter().flat_map(|table| &table.leaders).map(|leader| leader.id).collect())
    }

    /// Deletes the rows of `table` whose keys `find` gives.
    async fn sweep<Key>(
        &self,
        find: &str,
        [table, key]: [&str; 2],
        before_ms: i64,
    ) -> Result<u64, Error>
    where
        (Key,): Record,
        Key: Encode<'static, Sqlite> + Type<Sqlite> + Encode<'static, Postgres> + Type<Postgres>,
    {
        let mut count = 0;
        loop {
            let find = AssertSqlSafe(format!("{find} LIMIT {BATCH}"));
            let old = self.readers.get().await?.patient().sql(find).bind(before_ms).all().await?;
            let is_last = old.len() < BATCH;
            for (own,) in old {
                let delete = AssertSqlSafe(format!(
                    "DELETE FROM {table} WHERE {key} = $1 AND created_ms < $2"
                ));
                let mut connection = self.writers.get().await?.patient();
                count += connection.sql(delete).bind::<Key>(own).bind(before_ms).run().await?;
            }
            if is_last {
                return Ok(count);
            }
        }
    }
}
