//! A place where a piece rests, and what makes it a spin.

use crate::grid::cells::Cells;
use crate::grid::lanes::Word;
use crate::grid::piece::Piece;
use crate::rules::Spin;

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

/// The filled corners around a T's centre, with a bit for each row that the T may be in.
#[derive(Clone, Copy, Default)]
pub struct Corners<W> {
    /// At least three, which makes a turn a spin.
    pub three: W,
    /// Both of those beside its point, which makes a spin full.
    pub front: W,
}

impl<W: Word> Corners<W> {
    /// The columns on either side of the centre, counted from the T's own first.
    #[inline(always)]
    pub fn columns(facing: usize) -> [i32; 2] {
        if facing == 1 { [-1, 1] } else { [0, 2] }
    }

    #[inline(always)]
    pub fn between(left: W, right: W, facing: usize) -> Self {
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
