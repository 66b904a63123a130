//! A move, and a move with its draws as a replay holds it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tilewright_core::Invalid;

use crate::grid::cells::{Cell, Cells};
use crate::grid::piece::Name;
use crate::rules::{HIGHEST_RISE, Spin};

/// A placement of the piece in hand, or of the one that hold brings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksMove))]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// Where the piece locks.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub cells: Cells,
    /// Whether hold is pressed first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub use_hold: bool,
    /// The spin that it was made with. With none, it earns the best that reaches its cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spin: Option<Spin>,
    /// The touch that chose it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(schema_with = crate::grid::schema::cell_schema, required = false))]
    pub touch: Option<Cell>,
}

/// The pieces that a move adds to the queue: one, or two if it fills an empty hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Drawn(pub [Option<Name>; 2]);

impl Drawn {
    /// In the order that they were drawn.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(Name::as_str)
    }
}

impl TryFrom<Vec<String>> for Drawn {
    type Error = Invalid;

    fn try_from(names: Vec<String>) -> Result<Self, Self::Error> {
        let mut drawn = Self::default();
        for (index, name) in names.iter().enumerate() {
            let place = drawn
                .0
                .get_mut(index)
                .ok_or_else(|| Invalid::request("a move draws two pieces at most"))?;
            *place = Some(
                Name::from(name)
                    .map_err(|_| Invalid::request("that is too long for a piece's name"))?,
            );
        }
        Ok(drawn)
    }
}

impl From<Drawn> for Vec<String> {
    fn from(drawn: Drawn) -> Self {
        drawn.names().map(String::from).collect()
    }
}

/// The column that is open in each attack that began to rise after a move, oldest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>", into = "Vec<u8>")]
pub struct Holes {
    count: u8,
    columns: [u8; HIGHEST_RISE],
}

impl Holes {
    /// Nothing if there are more than can rise at once.
    pub(crate) fn new(columns: &[u8]) -> Option<Self> {
        let mut holes = Self { count: columns.len() as u8, ..Self::default() };
        holes.columns.get_mut(..columns.len())?.copy_from_slice(columns);
        Some(holes)
    }

    pub(crate) fn push(&mut self, column: u8) {
        self.columns[usize::from(self.count)] = column;
        self.count += 1;
    }

    /// Each is counted from the left.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.count.into()]
    }

    /// Whether no attack began to rise.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl TryFrom<Vec<u8>> for Holes {
    type Error = Invalid;

    fn try_from(columns: Vec<u8>) -> Result<Self, Invalid> {
        Self::new(&columns)
            .ok_or_else(|| Invalid::request("that is more attacks than can rise at once"))
    }
}

impl From<Holes> for Vec<u8> {
    fn from(holes: Holes) -> Self {
        holes.columns().into()
    }
}

/// A move, and the outcome of chance after it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksStep))]
#[serde(from = "WrittenStep")]
pub struct Step {
    /// The placement.
    #[serde(rename = "move")]
    pub action: Move,
    /// The pieces that then joined the queue.
    #[cfg_attr(feature = "schema", schema(value_type = Vec<String>, max_items = 2))]
    pub drawn: Drawn,
    /// The open column of each attack that then began to rise.
    #[serde(skip_serializing_if = "Holes::is_empty")]
    #[cfg_attr(feature = "schema", schema(value_type = Vec<u32>, required = false))]
    pub holes: Holes,
    /// The rows of an attack that arrived after all that.
    #[serde(skip_serializing_if = "num_traits::Zero::is_zero")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub received: u8,
}

/// `bench --positions` adds `position` and `values` to each step, and its replays must read back.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `move` and `drawn`")]
struct WrittenStep {
    #[serde(rename = "move")]
    action: Move,
    drawn: Drawn,
    #[serde(default)]
    holes: Holes,
    #[serde(default)]
    received: u8,
    #[serde(default, rename = "position")]
    _position: IgnoredAny,
    #[serde(default, rename = "values")]
    _values: IgnoredAny,
}

impl From<WrittenStep> for Step {
    fn from(WrittenStep { action, drawn, holes, received, .. }: WrittenStep) -> Self {
        Self { action, drawn, holes, received }
    }
}
