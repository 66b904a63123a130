use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

/// A move. Requests may write it in any case, or as its first letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Move))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
}

impl Direction {
    /// In the order that breaks ties, which is also the order of the stored numbers.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// The first of its name.
    pub fn letter(self) -> &'static str {
        &self.name()[..1]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl<'de> Deserialize<'de> for Direction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Named)
    }
}

struct Named;

impl de::Visitor<'_> for Named {
    type Value = Direction;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("up, down, left or right, or the first letter of one")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Direction, E> {
        let is = |spelling: &str| spelling.eq_ignore_ascii_case(text.trim());
        let named = Direction::ALL.into_iter().find(|way| is(way.name()) || is(way.letter()));
        named.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Direction, E> {
        Err(E::custom(format_args!(
            "{number} is refused, since programs number moves in four different orders; \
             write up, down, left or right"
        )))
    }
}
