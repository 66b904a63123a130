//! The ways to write a tile.

use serde::Deserialize;

/// How a board writes its tiles. Hex is never guessed: read in the wrong order, it turns 180°.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Format))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Tile values: 2, 4, 8
    #[default]
    Values,
    /// Exponents: 1, 2, 3
    Exponents,
    /// One exponent a character, top left first; g is 65536
    Hex,
    /// A 64-bit word in hex, top left in the lowest nibble
    Bitboard,
}
