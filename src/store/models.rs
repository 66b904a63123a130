//! Models that were uploaded, or made by jobs.

use futures_util::{Stream, TryStreamExt, stream};
use jiff::Timestamp;
use tilewright_core::ModelHash;

use super::db::connection::DbPool;
use super::{Error, Part};

/// Far less than the day that is the shortest time to expiry. Most renewals then write nothing.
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

    /// Commits each chunk apart, so that moves are committed in between. Until the last, the model's
    /// size is negative and readers ignore it. One that is never finished expires like any other.
    pub(super) async fn insert(&self, writers: &DbPool) -> Result<(), Error> {
        let insert_model = "INSERT INTO models (game, hash, created_ms, bytes) VALUES ($1, $2, $3, $4)
                            ON CONFLICT (game, hash) DO UPDATE SET created_ms = excluded.created_ms,
                                bytes = CASE WHEN models.bytes < 0 THEN excluded.bytes ELSE models.bytes END";
        let insert_chunk =
            "INSERT INTO model_chunks (game, hash, chunk, content) VALUES ($1, $2, $3, $4)
                            ON CONFLICT DO NOTHING";
        let mut chunks = (0_i64..).zip(self.content.chunks(Part::CHUNK_BYTES)).peekable();
        while let Some((chunk, content)) = chunks.next() {
            let bytes = if chunks.peek().is_none() { self.content.len() as i64 } else { -1 };
            let mut connection = writers.get().await?.begin().await?;
            let insert = connection.sql(insert_model).bind(self.game).bind(&self.hash.0[..]);
            insert.bind(Timestamp::now().as_millisecond()).bind(bytes).run().await?;
            let insert = connection.sql(insert_chunk).bind(self.game).bind(&self.hash.0[..]);
            insert.bind(chunk).bind(content).run().await?;
            connection.commit().await?;
        }
        Ok(())
    }
}

pub struct ModelStore {
    pub(super) readers: DbPool,
    pub(super) writers: DbPool,
}

impl ModelStore {
    pub async fn add_model(&self, model: &StoredModel) -> Result<(), Error> {
        model.insert(&self.writers).await
    }

    /// The size of a model's file; nothing if there is no such model.
    pub async fn model_bytes(&self, game: &str, hash: ModelHash) -> Result<Option<i64>, Error> {
        let mut connection = self.readers.get().await?;
        let bytes =
            connection.sql("SELECT bytes FROM models WHERE game = $1 AND hash = $2 AND bytes >= 0");
        Ok(bytes.bind(game).bind(&hash.0[..]).optional().await?.map(|(bytes,)| bytes))
    }

    /// A model's file, in chunks. Each is read when it is asked for, and no connection is held in between.
    pub fn read_model(
        &self,
        game: &str,
        hash: ModelHash,
    ) -> impl Stream<Item = Result<Vec<u8>, Error>> + use<> {
        let sql = "SELECT content FROM model_chunks WHERE game = $1 AND hash = $2 AND chunk = $3";
        let start = (self.readers.clone(), game.to_owned(), 0_i64);
        stream::try_unfold(start, move |(readers, game, chunk)| async move {
            let mut connection = readers.get().await?;
            let found =
                connection.sql(sql).bind(&game).bind(&hash.0[..]).bind(chunk).optional().await?;
            Ok(found.map(|(content,)| (content, (readers, game, chunk + 1))))
        })
    }

    /// A model's whole file.
    pub async fn model(&self, game: &str, hash: ModelHash) -> Result<Option<Vec<u8>>, Error> {
        let Some(bytes) = self.model_bytes(game, hash).await? else { return Ok(None) };
        let file = self.read_model(game, hash).try_concat().await?;
        // It may have expired between two chunks.
        Ok(Some(file).filter(|file| file.len() as i64 == bytes))
    }

    /// Keeps a model from expiring before the game or the job that names it is stored.
    /// Gives false if it has gone already.
    pub async fn renew_model(&self, game: &str, hash: ModelHash) -> Result<bool, Error> {
        let (mut connection, now) = (self.writers.get().await?, Timestamp::now().as_millisecond());
        let renew =
            "UPDATE models SET created_ms = $3 WHERE game = $1 AND hash = $2 AND created_ms < $4";
        let renew = connection.sql(renew).bind(game).bind(&hash.0[..]);
        renew.bind(now).bind(now - RENEW_AFTER_MS).run().await?;
        let find =
            connection.sql("SELECT game FROM models WHERE game = $1 AND hash = $2 AND bytes >= 0");
        Ok(find.bind(game).bind(&hash.0[..]).optional::<(String,)>().await?.is_some())
    }
}
