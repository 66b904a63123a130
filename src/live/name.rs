//! Users' text that is shown to others.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use serde::Deserialize;

const LONGEST_NAME: usize = 64;
/// It draws nothing, and yet is neither white space nor ignorable.
const BRAILLE_BLANK: char = '\u{2800}';

/// A name that is fit to show: not blank, and at most 64 characters.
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
        let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
        let is_blank =
            |own: char| own.is_whitespace() || ignorable.contains(own) || own == BRAILLE_BLANK;
        if name.chars().all(is_blank) {
            return Err("a name cannot be blank; for none, leave it out or give null".into());
        }
        match name.chars().position(char::is_control) {
            Some(index) => Err(format!("character {} is a control character", index + 1)),
            None => Ok(Self(name)),
        }
    }
}
