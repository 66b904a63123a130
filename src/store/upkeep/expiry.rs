//! Deleting what is old.

use std::collections::{HashMap, HashSet};

use sqlx::{AssertSqlSafe, Encode, Postgres, Sqlite, Type};
use uuid::Uuid;

use crate::store::db::error::Error;
use crate::store::db::pools::Db;
use crate::store::db::statement::Record;
use crate::store::games::store::GameStore;

/// The most keys that a sweep holds at once.
const BATCH: usize = 500;
/// No table of a leaderboard shows more games.
const LEADERS: i64 = 100;

/// Which old things are deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expiry {
    /// Games that never had a move, not even one that was undone, and challenges that have no game.
    UnplayedGames,
    /// Games, challenges and players that have none left, finished jobs, and models that nothing names.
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

const OLD_CHALLENGES: &str = "
    SELECT id FROM challenges WHERE created_ms < $1 AND coalesce(closes_ms, 0) < $1
    AND NOT EXISTS (SELECT 1 FROM games WHERE challenge = challenges.id)";

const OLD_PLAYERS: &str = "
    SELECT id FROM players WHERE created_ms < $1 AND NOT EXISTS (SELECT 1 FROM games WHERE owner = players.id)";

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

/// One pass over the database. It deletes rows one at a time and only if they are still old, so that
/// moves are committed in between, and nodes that sweep together never deadlock.
pub struct Sweep<'a> {
    pub db: &'a Db,
    pub games: &'a GameStore,
    pub before_ms: i64,
}

impl Sweep<'_> {
    /// Models come last, since a game or a job that is deleted may have been the last to name one.
    pub async fn run(&self, expiry: Expiry) -> Result<[u64; 3], Error> {
        let (unplayed, old_models) = self.db.readers.get().await?.pick(
            (UNPLAYED_IN_SQLITE, OLD_MODELS_IN_SQLITE),
            (UNPLAYED_IN_POSTGRES, OLD_MODELS_IN_POSTGRES),
        );
        let is_default = expiry == Expiry::UnplayedGames;
        let games = self.delete_games(if is_default { unplayed } else { MADE_EARLY }).await?;
        self.delete_rows::<Uuid>(OLD_CHALLENGES, ["challenges", "id"]).await?;
        if is_default {
            return Ok([games, 0, 0]);
        }
        self.delete_rows::<Uuid>(OLD_PLAYERS, ["players", "id"]).await?;
        let jobs = self.delete_rows::<Uuid>(OLD_JOBS, ["job_states", "id"]).await?;
        // Finding which models are in use reads every game, so it waits until one is old.
        let any = "SELECT game FROM models WHERE created_ms < $1 LIMIT 1";
        let any = self
            .db
            .readers
            .get()
            .await?
            .sql(any)
            .bind(self.before_ms)
            .optional::<(String,)>()
            .await?;
        let models = match any {
            Some(_) => self.delete_rows::<Vec<u8>>(old_models, ["models", "hash"]).await?,
            None => 0,
        };
        Ok([games, jobs, models])
    }

    /// Deletes the old games that meet `condition`, except those on a leaderboard.
    async fn delete_games(&self, condition: &str) -> Result<u64, Error> {
        let (mut leaders, mut after, mut count) = (HashMap::new(), 0_i64, 0);
        loop {
            let find = AssertSqlSafe(format!(
                "SELECT number, id, game FROM games WHERE {condition} AND updated_ms < $1 AND number > $2
                 ORDER BY number LIMIT {BATCH}"
            ));
            let old: Vec<(i64, Uuid, String)> = self
                .db
                .readers
                .get()
                .await?
                .with_long_timeout()
                .sql(find)
                .bind(self.before_ms)
                .bind(after)
                .all()
                .await?;
            for (number, id, game) in &old {
                if !leaders.contains_key(game) {
                    leaders.insert(game.clone(), self.leaders(game).await?);
                }
                if !leaders[game].contains(id) {
                    let delete = "DELETE FROM games WHERE number = $1 AND updated_ms < $2";
                    let mut connection = self.db.writers.get().await?;
                    count += connection.sql(delete).bind(number).bind(self.before_ms).run().await?;
                }
                after = *number;
            }
            if old.len() < BATCH {
                return Ok(count);
            }
        }
    }

    async fn leaders(&self, game: &str) -> Result<HashSet<Uuid>, Error> {
        let tables = self.games.leaderboard(game, None, None, LEADERS).await?;
        Ok(tables.iter().flat_map(|table| &table.leaders).map(|leader| leader.id).collect())
    }

    /// Deletes the rows of `table` whose keys `find` gives.
    async fn delete_rows<Key>(&self, find: &str, [table, key]: [&str; 2]) -> Result<u64, Error>
    where
        (Key,): Record,
        Key: Encode<'static, Sqlite> + Type<Sqlite> + Encode<'static, Postgres> + Type<Postgres>,
    {
        let mut count = 0;
        loop {
            let find = AssertSqlSafe(format!("{find} LIMIT {BATCH}"));
            let old = self
                .db
                .readers
                .get()
                .await?
                .with_long_timeout()
                .sql(find)
                .bind(self.before_ms)
                .all()
                .await?;
            let is_last = old.len() < BATCH;
            for (own,) in old {
                let delete = AssertSqlSafe(format!(
                    "DELETE FROM {table} WHERE {key} = $1 AND created_ms < $2"
                ));
                let mut connection = self.db.writers.get().await?.with_long_timeout();
                count += connection.sql(delete).bind::<Key>(own).bind(self.before_ms).run().await?;
            }
            if is_last {
                return Ok(count);
            }
        }
    }
}
