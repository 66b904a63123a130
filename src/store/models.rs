//! Models that were uploaded, or made by jobs.

use jiff::Timestamp;
use tilewright_core::ModelHash;

use super::Error;
use super::db::connection::{DbConnection, DbPool};

/// Far less than the day that is the shortest time to expiry. SQLite rewrites a whole row, so not 0.
const RENEW_AFTER_MS: i64 = 60 * 60 * 1000;

pub struct StoredModel {
    pub game: &'static str,
    pub hash: ModelHash,
    pub content: Vec<u8>,
}

impl StoredModel {
    pub fn new(game: &'static str, content: Vec<u8>) -> Self {
        Self { game, hash: ModelHash::of(&content), content }
    }

    pub(super) async fn insert(&self, connection: &mut DbConnection) -> Result<(), Error> {
        let insert = "INSERT INTO models (game, hash, created_ms, content) VALUES ($1, $2, $3, $4)
                      ON CONFLICT (game, hash) DO UPDATE SET created_ms = excluded.created_ms";
        let insert = connection.sql(insert).bind(self.game).bind(&self.hash.0[..]);
        insert.bind(Timestamp::now().as_millisecond()).bind(&self.content).run().await.map(drop)
    }
}

pub struct ModelStore {
    pub(super) readers: DbPool,
    pub(super) writers: DbPool,
}

impl ModelStore {
    pub async fn add_model(&self, model: &StoredModel) -> Result<(), Error> {
        model.insert(&mut self.writers.get().await?.patient()).await
    }

    pub async fn model(&self, game: &str, hash: ModelHash) -> Result<Option<Vec<u8>>, Error> {
        let mut connection = self.readers.get().await?.patient();
        let content = connection.sql("SELECT content FROM models WHERE game = $1 AND hash = $2");
        Ok(content.bind(game).bind(&hash.0[..]).optional().await?.map(|(content,)| content))
    }

    /// Keeps a model from expiring before the game or the job that names it is stored.
    /// Gives false if it has gone already.
    pub async fn renew_model(&self, game: &str, hash: ModelHash) -> Result<bool, Error> {
        let (mut connection, now) = (self.writers.get().await?, Timestamp::now().as_millisecond());
        let renew =
            "UPDATE models SET created_ms = $3 WHERE game = $1 AND hash = $2 AND created_ms < $4";
        let renew = connection.sql(renew).bind(game).bind(&hash.0[..]);
        renew.bind(now).bind(now - RENEW_AFTER_MS).run().await?;
        let find = connection.sql("SELECT game FROM models WHERE game = $1 AND hash = $2");
        Ok(find.bind(game).bind(&hash.0[..]).optional::<(String,)>().await?.is_some())
    }
}
