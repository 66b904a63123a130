//! The operator's API keys.

use axum::http::HeaderMap;
use sha2::{Digest, Sha256};

use crate::http::problem::{Code, Problem};

const SHORTEST_KEY: usize = 16;

/// Only their hashes are kept, so comparing takes no time that tells of a key.
pub struct ApiKeys(Vec<[u8; 32]>);

impl ApiKeys {
    /// The refusal does not repeat the key.
    pub fn new(keys: &[String]) -> Result<Self, String> {
        let is_sound = |key: &String| {
            key.len() >= SHORTEST_KEY && key.bytes().all(|byte| byte.is_ascii_graphic())
        };
        match keys.iter().all(is_sound) {
            true => Ok(Self(keys.iter().map(|key| Sha256::digest(key).into()).collect())),
            false => {
                Err(format!("a key has {SHORTEST_KEY} or more ASCII characters, and no spaces"))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a request has one of the keys. Any other key is refused.
    pub fn check(&self, headers: &HeaderMap) -> Result<bool, Problem> {
        match headers.get("x-api-key").filter(|_| !self.is_empty()) {
            None => Ok(false),
            Some(key) if self.0.contains(&Sha256::digest(key).into()) => Ok(true),
            Some(_) => Err(Problem::new(
                Code::WrongToken,
                "X-API-Key: this is not one of the server's keys",
            )),
        }
    }
}
