//! Fields and queues as people write them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::{Invalid, limit_json_values};

use super::fumen;
use super::picture::Picture;
use crate::grid::piece::PieceId;
use crate::rules::Rules;

pub const LONGEST_QUEUE: usize = 32;
/// The tallest field takes about a kilobyte.
const MAX_TEXT_BYTES: usize = 16 << 10;

/// A list of strings, top row first, with empty rows above left out: `.` is empty, and any letter
/// or `#` is filled. One string will do, with rows parted by `/` or line ends; so will a fumen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = BlocksField, value_type = Value, examples(json!(["##...#####", "###.######"]))))]
pub struct WrittenField(pub Value);

impl WrittenField {
    pub(crate) fn read(&self, rules: &Rules) -> Result<Picture, Invalid> {
        let picture = match &self.0 {
            Value::String(text) if text.contains('@') || text.contains("%40") => {
                fumen::read(text, rules)
            }
            written => strings(written, rows_of).and_then(|rows| Picture::read(&rows, rules)),
        };
        picture.map_err(|why| Invalid::field(why).within("field"))
    }
}

fn rows_of(text: &str) -> Vec<String> {
    let rows = text.trim_start_matches('\u{feff}').split(['/', '\n', '\r']).map(str::trim);
    rows.filter(|row| !row.is_empty()).map(String::from).collect()
}

/// A list of pieces' names, next first. One string will do: `TIO`, or longer names parted by commas.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = BlocksQueue, value_type = Value, examples(json!(["I", "O"]))))]
pub struct WrittenQueue(pub Value);

impl WrittenQueue {
    pub(crate) fn read(&self, rules: &Rules) -> Result<Vec<PieceId>, Invalid> {
        self.read_up_to(LONGEST_QUEUE, rules)
    }

    pub(crate) fn read_up_to(&self, most: usize, rules: &Rules) -> Result<Vec<PieceId>, Invalid> {
        let names = strings(&self.0, |text| names_in(text, rules)).map_err(Invalid::request)?;
        if names.len() > most {
            return Err(Invalid::request(format!(
                "it has {} pieces, and {most} is the most",
                names.len()
            )));
        }
        names.iter().map(|name| rules.piece_named(name)).collect()
    }
}

fn names_in(text: &str, rules: &Rules) -> Vec<String> {
    let is_spelt = rules.pieces.iter().all(|piece| piece.name.len() == 1);
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    if is_spelt {
        words.flat_map(str::chars).map(String::from).collect()
    } else {
        words.map(String::from).collect()
    }
}

/// A list of strings, or its JSON as a URL carries it, or plain text for `split` to part.
fn strings(
    written: &Value,
    split: impl FnOnce(&str) -> Vec<String>,
) -> Result<Vec<String>, String> {
    match written {
        Value::Null => Ok(Vec::new()),
        Value::String(text) if text.trim_start().starts_with('[') => {
            limit_json_values(text.as_bytes()).map_err(|why| why.detail)?;
            serde_json::from_str(text)
                .map_err(|error| format!("not a JSON list of strings: {error}"))
        }
        Value::String(text) if text.len() > MAX_TEXT_BYTES => {
            Err(format!("{} bytes of text is more than any field or queue needs", text.len()))
        }
        Value::String(text) => Ok(split(text)),
        Value::Array(items) => (1..)
            .zip(items)
            .map(|(number, item)| {
                item.as_str()
                    .map(String::from)
                    .ok_or_else(|| format!("item {number} is not a string"))
            })
            .collect(),
        _ => Err("expected a list of strings".into()),
    }
}
