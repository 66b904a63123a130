//! A polyomino, and how it turns.
//!
//! Every piece turns about the middle of the least square that holds it. For the seven standard
//! ones that is the Super Rotation System, once its kicks are added.

use arrayvec::{ArrayString, ArrayVec};

use crate::grid::cells::{Cell, Cells};

/// A piece's name, of up to 16 bytes.
pub type Name = ArrayString<16>;
/// A piece's place in its rules' list.
pub type PieceId = u8;
/// `[dx, dy]`
pub type Offset = [i32; 2];

pub const STANDARD: [(&str, &[&str]); 7] = [
    ("I", &["####"]),
    ("O", &["##", "##"]),
    ("T", &[".#.", "###"]),
    ("S", &[".##", "##."]),
    ("Z", &["##.", ".##"]),
    ("J", &["#..", "###"]),
    ("L", &["..#", "###"]),
];

/// Kicks 2 to 5 of a clockwise turn from north, east, south and west. A turn back negates them.
type Kicks = [[Offset; 4]; 4];
const KICKS: Kicks = [
    [[-1, 0], [-1, 1], [0, -2], [-1, -2]],
    [[1, 0], [1, -1], [0, 2], [1, 2]],
    [[1, 0], [1, 1], [0, -2], [1, -2]],
    [[-1, 0], [-1, -1], [0, 2], [-1, 2]],
];
const KICKS_OF_I: Kicks = [
    [[-2, 0], [1, 0], [-2, -1], [1, 2]],
    [[-1, 0], [2, 0], [-1, 2], [2, -1]],
    [[2, 0], [-1, 0], [2, 1], [-1, -2]],
    [[1, 0], [-2, 0], [1, -2], [-2, 1]],
];

/// An [`Offset`] with its parts worked out, as the generator's shifts take them.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub left: i8,
    pub up: u8,
    pub down: u8,
}

impl Shift {
    #[inline(always)]
    pub fn by([dx, dy]: Offset) -> Self {
        Self { left: -dx as i8, up: dy.max(0) as u8, down: (-dy).max(0) as u8 }
    }
}

/// One try of a turn that ends in some facing.
#[derive(Debug)]
pub struct Entry {
    pub from: usize,
    pub shift: Shift,
    /// From where each earlier try would have ended, to where this one does.
    pub earlier: ArrayVec<Shift, 4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
}

impl Turn {
    pub const BOTH: [Self; 2] = [Self::Clockwise, Self::Anticlockwise];

    pub fn after(self, facing: usize) -> usize {
        (facing + 1 + 2 * self as usize) % 4
    }

    pub fn before(self, facing: usize) -> usize {
        (facing + 3 - 2 * self as usize) % 4
    }
}

/// A piece facing one way. Its position is that of the lower left corner of its cells.
#[derive(Debug)]
pub struct Facing {
    /// At `[0, 0]`.
    pub shape: Cells,
    pub cells: Vec<Cell>,
    pub width: usize,
    pub height: usize,
    /// The first facing that has this shape.
    pub twin: usize,
    /// Where it lies within the square that it turns in.
    pub inset: Offset,
    /// For each [`Turn`], the changes of position to try, in order.
    pub tries: [ArrayVec<Offset, 5>; 2],
    /// The tries of the turns that lead here.
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Piece {
    pub name: Name,
    /// Whether it is the standard piece of that name.
    pub is_standard: bool,
    /// Only the standard T does.
    pub can_spin: bool,
    /// The side of the square that it turns in.
    pub side: usize,
    /// North, east, south and west. A piece spawns facing north.
    pub facings: [Facing; 4],
}

impl Piece {
    pub fn new(name: Name, north: Cells, is_standard: bool, has_kicks: bool) -> Self {
        let side = north.width().max(north.height());
        let mut in_square = [north
            .at(((side - north.width()) / 2) as u8, (side - north.height()).div_ceil(2) as u8);
            4];
        for facing in 1..4 {
            let turned = in_square[facing - 1].iter().map(|[x, y]| [y, side as u8 - 1 - x]);
            in_square[facing] = turned.collect::<Vec<_>>().into();
        }
        let kicks = if is_standard && &name == "I" { KICKS_OF_I } else { KICKS };
        let inset = |facing: usize| [in_square[facing].x, in_square[facing].y].map(i32::from);
        let tries = |from: usize, turn: Turn| -> ArrayVec<Offset, 5> {
            let to = turn.after(from);
            let (kicks, sign) =
                if turn == Turn::Clockwise { (kicks[from], 1) } else { (kicks[to], -1) };
            let kicks = [[0, 0]].into_iter().chain(kicks.into_iter().filter(|_| has_kicks));
            kicks
                .map(|kick| {
                    [0, 1].map(|axis| inset(to)[axis] - inset(from)[axis] + sign * kick[axis])
                })
                .collect()
        };
        let entries = |from: usize, turn: Turn| {
            let tries = tries(from, turn);
            (0..tries.len()).map(move |number| {
                let [dx, dy] = tries[number];
                let earlier = tries[..number].iter().map(|[x, y]| Shift::by([dx - x, dy - y]));
                Entry { from, shift: Shift::by([dx, dy]), earlier: earlier.collect() }
            })
        };
        let facings = std::array::from_fn(|facing| {
            let shape = in_square[facing].at(0, 0);
            Facing {
                shape,
                cells: shape.iter().collect(),
                width: shape.width(),
                height: shape.height(),
                twin: (0..facing)
                    .find(|&other| in_square[other].at(0, 0) == shape)
                    .unwrap_or(facing),
                inset: inset(facing),
                entries: Turn::BOTH
                    .into_iter()
                    .flat_map(|turn| entries(turn.before(facing), turn))
                    .collect(),
                tries: Turn::BOTH.map(|turn| tries(facing, turn)),
            }
        });
        Self { name, is_standard, can_spin: is_standard && &name == "T", side, facings }
    }

    /// What a field shows of it.
    pub fn letter(&self) -> u8 {
        self.name.bytes().next().filter(u8::is_ascii_alphabetic).unwrap_or(b'#')
    }
}
