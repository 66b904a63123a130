use std::net::IpAddr;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tilewright_core::Seed;
use uuid::Uuid;

use super::quota::ClientId;
use crate::store::{self, Store};

/// A token is the HMAC of an id under a stored secret, so no token is ever stored.
pub struct Tokens(Hmac<Sha256>);

impl Tokens {
    pub async fn load(store: &Store) -> Result<Self, store::Error> {
        let secret = store.secret("tokens", &Seed::random().0).await?;
        Ok(Self(Hmac::new_from_slice(&secret).expect("HMAC takes a key of any length")))
    }

    pub fn issue(&self, id: Uuid) -> String {
        hex::encode(self.0.clone().chain_update(id).finalize().into_bytes())
    }

    /// It is the same on every node and after a restart, and tells nothing of the address.
    pub fn client_id(&self, address: IpAddr) -> ClientId {
        let octets = match address {
            IpAddr::V4(address) => address.to_ipv6_mapped().octets(),
            IpAddr::V6(address) => address.octets(),
        };
        // The prefix keeps it from being any game's token.
        let tag =
            self.0.clone().chain_update("client").chain_update(octets).finalize().into_bytes();
        ClientId(u64::from_le_bytes(std::array::from_fn(|place| tag[place])))
    }

    /// A player's token starts with their id, since it is sent where no path names them.
    pub fn issue_to_player(&self, id: Uuid) -> String {
        let tag = self.of_player(id).finalize().into_bytes();
        hex::encode([id.as_bytes(), &tag[..]].concat())
    }

    /// The player that a token was issued to, if it was.
    pub fn player(&self, token: &str) -> Option<Uuid> {
        let bytes = hex::decode(token).ok()?;
        let (id, tag) = bytes.split_first_chunk()?;
        Some(Uuid::from_bytes(*id)).filter(|&id| self.of_player(id).verify_slice(tag).is_ok())
    }

    fn of_player(&self, id: Uuid) -> Hmac<Sha256> {
        self.0.clone().chain_update("player").chain_update(id)
    }

    /// Whether text is meant for a player's token, whole or not: hex, and longer than a game's.
    pub fn looks_like_players(token: &str) -> bool {
        token.len() > 64 && token.bytes().all(|digit| digit.is_ascii_hexdigit())
    }

    pub fn is_valid(&self, id: Uuid, token: &str) -> bool {
        hex::decode(token)
            .is_ok_and(|tag| self.0.clone().chain_update(id).verify_slice(&tag).is_ok())
    }
}
