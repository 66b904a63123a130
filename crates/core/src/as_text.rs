//! For `#[serde(with)]`: a number that goes out as a string, since JavaScript loses integers above
//! 2^53, and comes in as either.

use serde::{Deserialize, Deserializer, Serializer, de};
use serde_json::Value;

/// Writes a string.
pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// Reads a string or a number.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    number.ok_or_else(|| de::Error::custom("expected a whole number from 0 to 2^64 - 1"))
}
