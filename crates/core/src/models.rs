//! The files that bots play by.

use std::fmt;
use std::io::Read;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Invalid, quoted};

/// What has been loaded from files for one game's bots. The default has only what is built in.
pub trait Models: Default + Send + Sync + 'static {
    /// Adds a file, and names the bot that it is for.
    fn add(&mut self, file: impl Read) -> Result<&'static str, Invalid> {
        self.add_within(file, usize::MAX)
    }
    /// The same, but refuses a model of over `max_bytes` in memory before it has taken that much.
    fn add_within(&mut self, file: impl Read, max_bytes: usize) -> Result<&'static str, Invalid>;
    /// Apart from what is built in.
    fn bytes_in_memory(&self) -> usize;
}

/// The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(try_from = "String", into = "String")]
#[cfg_attr(feature = "schema", schema(value_type = String, pattern = "^[0-9a-fA-F]{64}$"))]
pub struct ModelHash(pub [u8; 32]);

impl ModelHash {
    /// Hashes a file.
    pub fn of(file: &[u8]) -> Self {
        Self(Sha256::digest(file).into())
    }
}

impl TryFrom<String> for ModelHash {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        hex::FromHex::from_hex(&text).map(Self).map_err(|_| {
            Invalid::request(format!(
                "{} is not the 64 hex digits that an upload or a job gives",
                quoted(&text)
            ))
        })
    }
}

impl From<ModelHash> for String {
    fn from(hash: ModelHash) -> Self {
        hash.to_string()
    }
}

impl fmt::Display for ModelHash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}
