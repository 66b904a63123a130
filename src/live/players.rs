//! Players: identities with no password, whose token controls all their games.

use uuid::Uuid;

use super::error::Error;
use super::name::Name;
use super::quota::ClientQuota;
use super::services::Services;
use super::session::now_ms;
use crate::store::StoredPlayer;

/// About what a player's row and its indexes take, with the longest name.
const ROW_BYTES: usize = 512;

pub struct Players<'a>(pub &'a Services);

impl Players<'_> {
    pub async fn create(
        &self,
        name: Option<Name>,
        quota: &ClientQuota,
    ) -> Result<StoredPlayer, Error> {
        self.0.check_storage(quota)?;
        quota.charge_storage(ROW_BYTES);
        let name = name.map(|name| name.0);
        let player = StoredPlayer { id: Uuid::new_v4(), created_ms: now_ms(), name };
        self.0.store.players.create(&player).await?;
        Ok(player)
    }

    pub async fn authenticate(&self, token: &str) -> Result<StoredPlayer, Error> {
        let id = self.0.tokens.player(token).ok_or(Error::UnknownPlayer)?;
        self.0.store.players.read(id).await?.ok_or(Error::UnknownPlayer)
    }

    /// Whether a token is a game's own, or that of the player whose game it is.
    pub async fn controls(&self, token: &str, game: Uuid) -> Result<bool, Error> {
        match self.0.tokens.player(token) {
            // Boxed, so that a move with the game's own token does not carry its future.
            Some(player) => Ok(Box::pin(self.0.store.players.owns(player, game)).await?),
            None => Ok(self.0.tokens.is_valid(game, token)),
        }
    }
}
