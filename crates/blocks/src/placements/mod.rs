//! Where a piece can come to rest, and by which keys.

mod keys;
mod reach;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::keys::{Key, Routes};
pub use self::reach::{add_all, count};
use super::cells::Cells;
use super::field::Field;
use super::lanes::Word;
use super::piece::Piece;
use super::rules::Rules;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[schema(as = BlocksSpin)]
pub enum Spin {
    #[default]
    None,
    Mini,
    Full,
}

/// A place where a piece rests, with the best spin that reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub facing: u8,
    pub x: u8,
    pub y: u8,
    pub spin: Spin,
}

impl Placement {
    #[inline(always)]
    pub fn cells(self, piece: &Piece) -> Cells {
        piece.facings[usize::from(self.facing)].shape.at(self.x, self.y)
    }
}

/// Every placement of a piece, each set of cells once.
pub fn all(rules: &Rules, field: &Field, piece: &Piece) -> Vec<Placement> {
    let mut placements = Vec::new();
    add_all(rules, field, piece, &mut placements);
    placements
}

/// The filled corners around a T's centre, with a bit for each row that the T may be in.
#[derive(Clone, Copy, Default)]
struct Corners<W> {
    /// At least three, which makes a turn a spin.
    three: W,
    /// Both of those beside its point, which makes a spin full.
    front: W,
}

impl<W: Word> Corners<W> {
    /// The columns on either side of the centre, counted from the T's own first.
    #[inline(always)]
    fn columns(facing: usize) -> [i32; 2] {
        if facing == 1 { [-1, 1] } else { [0, 2] }
    }

    #[inline(always)]
    fn between(left: W, right: W, facing: usize) -> Self {
        // Clockwise from the upper left. The floor counts as filled.
        let [a, b, c, d] = [left >> 1, right >> 1, right << 1 | W::one(), left << 1 | W::one()];
        let front = match facing {
            0 => a & b,
            1 => b & c,
            2 => c & d,
            _ => d & a,
        };
        let centre_row = usize::from(facing != 0);
        Self {
            three: ((a & b & (c | d)) | (c & d & (a | b))) >> centre_row,
            front: front >> centre_row,
        }
    }
}

/// A spin is full if it took this try of its turn, whatever its corners.
const LAST_KICK: usize = 4;
