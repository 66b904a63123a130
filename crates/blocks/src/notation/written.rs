//! Fields and queues as people write them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::{Bounded, Invalid};

use super::picture::{Diagram, Picture};
use super::{fumen, rows};
use crate::grid::piece::PieceId;
use crate::rules::Rules;

pub const LONGEST_QUEUE: usize = 32;
/// The tallest field takes about a kilobyte.
const MAX_TEXT_BYTES: usize = 16 << 10;

/// Of a fumen, counted from 1.
pub type Page = Bounded<1, 100_000>;

/// A list of strings, top row first, with empty rows above left out: `.` is empty, and any letter
/// or `#` is filled. One string will do, with rows parted by `/` or line ends; so will lists of 0 and 1,
/// and a fumen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = BlocksField, value_type = Value, examples(json!(["##...#####", "###.######"]))))]
pub struct WrittenField(pub Value);

impl WrittenField {
    pub(crate) fn read(&self, page: Option<Page>, rules: &Rules) -> Result<Diagram, Invalid> {
        let diagram = match &self.0 {
            Value::String(text) if text.contains('@') || text.contains("%40") => {
                fumen::read(text, page.map_or(1, Page::get), rules)
            }
            _ if page.is_some() => return Err(Invalid::request("page: only a fumen has pages")),
            written => strings(written, rows::from_text, rows::from_item)
                .and_then(|rows| Picture::read(&rows, rules))
                .map(|picture| Diagram { picture, piece: None, queue: Vec::new(), hold: None }),
        };
        diagram.map_err(|why| Invalid::field(why).within("field"))
    }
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
        let name = |item: &Value| item.as_str().map(String::from);
        let names =
            strings(&self.0, |text| names_in(text, rules), name).map_err(Invalid::request)?;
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
    let words = text
        .split(|mark: char| mark.is_whitespace() || ",[]'\"".contains(mark))
        .filter(|word| !word.is_empty());
    if is_spelt {
        words.flat_map(str::chars).map(String::from).collect()
    } else {
        words.map(String::from).collect()
    }
}

/// A list of items, or its JSON as a URL carries it, or plain text for `split` to part.
fn strings(
    written: &Value,
    split: impl FnOnce(&str) -> Vec<String>,
    item: impl Fn(&Value) -> Option<String>,
) -> Result<Vec<String>, String> {
    let each = |items: &[Value]| {
        let fault = |number| format!("item {number} is not a string");
        (1..).zip(items).map(|(number, own)| item(own).ok_or_else(|| fault(number))).collect()
    };
    match written {
        Value::Null => Ok(Vec::new()),
        Value::String(text) if text.len() > MAX_TEXT_BYTES => {
            Err(format!("{} bytes of text is more than any field or queue needs", text.len()))
        }
        Value::String(text) => serde_json::from_str::<Vec<Value>>(text)
            .map_or_else(|_| Ok(split(text)), |items| each(&items)),
        Value::Array(items) => each(items),
        _ => Err("expected a list of strings".into()),
    }
}
