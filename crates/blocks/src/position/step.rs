//! A move as clients send it, and with its draws as replays and the database hold it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::grid::cells::{Cell, Cells, LONGEST_SIDE, cell_schema};
use crate::grid::piece::Name;

/// A placement of the piece in hand, or of the one that hold brings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BlocksMove)]
pub struct Move {
    #[schema(inline)]
    pub cells: Cells,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub use_hold: bool,
    /// The touch that chose it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(schema_with = cell_schema, required = false)]
    pub touch: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "WrittenRequest")]
pub enum Request {
    Place(Move),
    Touch(Cell),
}

/// Either `cells`, with `use_hold` if need be, or a `touch` for assist to turn into a placement.
/// A placement from an answer will do as it is: its other fields are passed over.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `cells` or `touch`")]
struct WrittenRequest {
    #[schema(inline)]
    cells: Option<Cells>,
    use_hold: Option<bool>,
    #[schema(schema_with = cell_schema, required = false)]
    touch: Option<Cell>,
    #[serde(default, rename = "piece")]
    #[schema(value_type = String)]
    _piece: IgnoredAny,
    #[serde(default, rename = "lines")]
    #[schema(value_type = u8)]
    _lines: IgnoredAny,
    #[serde(default, rename = "spin")]
    #[schema(value_type = String)]
    _spin: IgnoredAny,
    #[serde(default, rename = "inputs")]
    #[schema(value_type = Vec<String>)]
    _inputs: IgnoredAny,
    #[serde(default, rename = "value")]
    #[schema(value_type = f64)]
    _value: IgnoredAny,
}

impl TryFrom<WrittenRequest> for Request {
    type Error = &'static str;

    fn try_from(
        WrittenRequest { cells, use_hold, touch, .. }: WrittenRequest,
    ) -> Result<Self, Self::Error> {
        match (cells, touch, use_hold.unwrap_or(false)) {
            (Some(cells), None, use_hold) => Ok(Self::Place(Move { cells, use_hold, touch: None })),
            (None, Some(cell), false) => Ok(Self::Touch(cell)),
            (None, Some(_), true) => Err("a touch never uses hold"),
            (Some(_), Some(_), _) => Err("give `cells` or `touch`, not both"),
            (None, None, _) => Err("give `cells` or `touch`"),
        }
    }
}

impl utoipa::PartialSchema for Request {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        WrittenRequest::schema()
    }
}

impl ToSchema for Request {
    fn name() -> std::borrow::Cow<'static, str> {
        "BlocksPlacementOrTouch".into()
    }
}

/// The pieces that a move adds to the queue: one, or two if it fills an empty hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Drawn(pub [Option<Name>; 2]);

impl Drawn {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(Name::as_str)
    }
}

impl TryFrom<Vec<String>> for Drawn {
    type Error = &'static str;

    fn try_from(names: Vec<String>) -> Result<Self, Self::Error> {
        let mut drawn = Self::default();
        for (index, name) in names.iter().enumerate() {
            let place = drawn.0.get_mut(index).ok_or("a move draws two pieces at most")?;
            *place = Some(Name::from(name).or(Err("that is too long for a piece's name"))?);
        }
        Ok(drawn)
    }
}

impl From<Drawn> for Vec<String> {
    fn from(drawn: Drawn) -> Self {
        drawn.names().map(String::from).collect()
    }
}

/// A move, and the pieces that were drawn after it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(from = "WrittenStep")]
#[schema(as = BlocksStep)]
pub struct Step {
    #[serde(rename = "move")]
    pub action: Move,
    #[schema(value_type = Vec<String>, max_items = 2)]
    pub drawn: Drawn,
}

/// `bench --positions` adds `position` and `values` to each step, and its replays must read back.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `move` and `drawn`")]
struct WrittenStep {
    #[serde(rename = "move")]
    action: Move,
    drawn: Drawn,
    #[serde(default, rename = "position")]
    _position: IgnoredAny,
    #[serde(default, rename = "values")]
    _values: IgnoredAny,
}

impl From<WrittenStep> for Step {
    fn from(WrittenStep { action, drawn, .. }: WrittenStep) -> Self {
        Self { action, drawn }
    }
}

/// `docs/internals.md` has the stored form.
impl Step {
    pub fn pack(self, bytes: &mut Vec<u8>) {
        let Move { cells, use_hold, touch } = self.action;
        let flags = u8::from(use_hold) | u8::from(touch.is_some()) << 1;
        let (width, draws) = (cells.width(), self.drawn.names().count());
        bytes.extend([flags | (draws as u8) << 2 | (width as u8) << 4, cells.x, cells.y]);
        bytes.extend(cells.columns[..width].iter().chain(touch.iter().flatten()));
        for name in self.drawn.names() {
            bytes.push(name.len() as u8);
            bytes.extend(name.bytes());
        }
    }

    pub fn unpack(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        let mut take = |count: u8| bytes.split_off(..usize::from(count));
        let [head, x, y] = take(3)?.try_into().ok()?;
        let mut columns = [0; LONGEST_SIDE];
        columns.get_mut(..usize::from(head >> 4))?.copy_from_slice(take(head >> 4)?);
        let touch = if head & 2 != 0 { Some(take(2)?.try_into().ok()?) } else { None };
        let mut drawn = Drawn::default();
        for name in drawn.0.get_mut(..usize::from(head >> 2 & 3))? {
            let length = take(1)?[0];
            *name = Some(Name::from(str::from_utf8(take(length)?).ok()?).ok()?);
        }
        let action = Move { cells: Cells { columns, x, y }, use_hold: head & 1 != 0, touch };
        Some((Self { action, drawn }, bytes))
    }
}
