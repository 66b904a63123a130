//! Models that were uploaded, or made by jobs.

use sqlx::{SqliteConnection, query, query_scalar};

use super::{Error, Store};
use crate::game::ModelHash;

pub struct StoredModel {
    pub game: &'static str,
    pub hash: ModelHash,
    pub content: Vec<u8>,
}

impl StoredModel {
    pub fn new(game: &'static str, content: Vec<u8>) -> Self {
        Self { game, hash: ModelHash::of(&content), content }
    }

    pub(super) async fn insert(&self, database: &mut SqliteConnection) -> sqlx::Result<()> {
        let insert = "INSERT INTO models (game, hash, created_ms, content)
                      VALUES (?, ?, 1000 * unixepoch(), ?) ON CONFLICT DO UPDATE SET created_ms = excluded.created_ms";
        let insert = query(insert).bind(self.game).bind(&self.hash.0[..]).bind(&self.content);
        insert.execute(database).await.map(drop)
    }
}

impl Store {
    pub async fn add_model(&self, model: &StoredModel) -> Result<(), Error> {
        Ok(model.insert(&mut *self.writer.connection().acquire().await?).await?)
    }

    pub async fn model(&self, game: &str, hash: ModelHash) -> Result<Option<Vec<u8>>, Error> {
        let content = query_scalar("SELECT content FROM models WHERE game = ? AND hash = ?");
        Ok(content.bind(game).bind(&hash.0[..]).fetch_optional(&self.readers).await?)
    }
}
