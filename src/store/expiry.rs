//! Deleting what is old. `docs/operating.md` states the rule.

use sqlx::{query, query_scalar};

use super::{Error, Store};

/// Each is a transaction of its own, so that moves are committed in between.
const ROWS_AT_ONCE: usize = 100;

/// What finds the old rows, and what deletes some of them if they still are. A model comes last,
/// since a game or a job that goes may have been its last user.
const SWEEPS: [[&str; 2]; 3] = [
    [
        // No leaderboard shows more than 100 games.
        "SELECT number FROM games WHERE updated_ms < ? AND number NOT IN (
             SELECT number FROM (
                 SELECT number, row_number() OVER (PARTITION BY game, preset, bot, is_assisted ORDER BY score DESC, number) AS place
                 FROM games WHERE preset IS NOT NULL AND is_over = 1)
             WHERE place <= 100)",
        "DELETE FROM games WHERE updated_ms < ? AND number IN (SELECT value FROM json_each(?))",
    ],
    [
        "SELECT rowid FROM job_states WHERE created_ms < ? AND status NOT IN ('queued', 'running')",
        "DELETE FROM job_states WHERE created_ms < ? AND rowid IN (SELECT value FROM json_each(?))",
    ],
    [
        "SELECT rowid FROM models WHERE created_ms < ? AND lower(hex(hash)) NOT IN (
             SELECT lower(hash) FROM (
                 SELECT opening ->> '$.start.assist.model' AS hash FROM games
                 UNION SELECT bot_terms ->> '$.model' FROM games
                 UNION SELECT request ->> '$.model' FROM job_states)
             WHERE hash IS NOT NULL)",
        "DELETE FROM models WHERE created_ms < ? AND rowid IN (SELECT value FROM json_each(?))",
    ],
];

impl Store {
    /// Gives how many games, jobs and models went.
    pub async fn expire(&self, before_ms: i64) -> Result<[u64; 3], Error> {
        let mut counts = [0; 3];
        for ([find, delete], count) in SWEEPS.into_iter().zip(&mut counts) {
            let rows: Vec<i64> =
                query_scalar(find).bind(before_ms).fetch_all(&self.readers).await?;
            for rows in rows.chunks(ROWS_AT_ONCE) {
                let delete =
                    query(delete).bind(before_ms).bind(serde_json::json!(rows).to_string());
                *count += delete.execute(self.writer.connection()).await?.rows_affected();
            }
        }
        Ok(counts)
    }
}
