//! Users' text that is shown to others.

use std::ops::RangeInclusive;

use serde::Deserialize;

const LONGEST_NAME: usize = 64;
/// Characters that draw nothing and yet are not white space: joiners, direction marks and fillers.
const INVISIBLE: [RangeInclusive<char>; 9] = [
    '\u{ad}'..='\u{ad}',
    '\u{115f}'..='\u{1160}',
    '\u{200b}'..='\u{200f}',
    '\u{202a}'..='\u{202e}',
    '\u{2060}'..='\u{206f}',
    '\u{2800}'..='\u{2800}',
    '\u{3164}'..='\u{3164}',
    '\u{fe00}'..='\u{fe0f}',
    '\u{feff}'..='\u{feff}',
];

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
        let is_blank =
            |own: char| own.is_whitespace() || INVISIBLE.iter().any(|range| range.contains(&own));
        if name.chars().all(is_blank) {
            return Err("a name cannot be blank; for none, leave it out or give null".into());
        }
        match name.chars().position(char::is_control) {
            Some(index) => Err(format!("character {} is a control character", index + 1)),
            None => Ok(Self(name)),
        }
    }
}
