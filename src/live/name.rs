//! Users' text that is shown to others.

use serde::Deserialize;

const LONGEST_NAME: usize = 64;

/// A name to show beside a game: at most 64 characters.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let length = name.chars().count();
        if length > LONGEST_NAME {
            return Err(format!("a name has at most {LONGEST_NAME} characters, not {length}"));
        }
        match name.chars().position(char::is_control) {
            Some(index) => Err(format!("character {} is a control character", index + 1)),
            None => Ok(Self(name)),
        }
    }
}
