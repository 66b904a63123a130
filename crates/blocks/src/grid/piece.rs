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

/// A turn has this many kicks at most, after its try in place.
pub const MAX_KICKS: usize = 11;
/// A T-spin is full, whatever its corners, if it took this try of a quarter turn.
const LAST_KICK: usize = 4;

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
    pub earlier: ArrayVec<Shift, MAX_KICKS>,
    pub is_last_kick: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    Half,
}

impl Turn {
    pub const ALL: [Self; 3] = [Self::Clockwise, Self::Anticlockwise, Self::Half];

    fn quarters(self) -> usize {
        [1, 3, 2][self as usize]
    }

    pub fn after(self, facing: usize) -> usize {
        (facing + self.quarters()) % 4
    }

    pub fn before(self, facing: usize) -> usize {
        (facing + 4 - self.quarters()) % 4
    }

    /// Whether that try, counting from 0, makes any T-spin full.
    pub fn is_last_kick(self, number: usize) -> bool {
        self != Self::Half && number == LAST_KICK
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
    /// For each [`Turn`], the changes of position to try, in order. A turn that the rules lack has none.
    pub tries: [Vec<Offset>; 3],
    /// The tries of the turns that lead here.
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Piece {
    pub name: Name,
    /// Whether it is the standard piece of that name.
    pub is_standard: bool,
    /// Whether it is the standard T, which spins by its corners.
    pub is_t: bool,
    /// The side of the square that it turns in.
    pub side: usize,
    /// How far down a kick can take it.
    pub deepest_kick: usize,
    /// How many rows above a stack can bear on its turns into that stack.
    pub headroom: usize,
    /// North, east, south and west. A piece spawns facing north.
    pub facings: [Facing; 4],
}

impl Piece {
    /// `kicks` gives those of a turn from a facing, or nothing if there is no such turn.
    pub fn new(
        name: Name,
        north: Cells,
        is_standard: bool,
        kicks: impl Fn(usize, Turn) -> Option<Vec<Offset>>,
    ) -> Self {
        let side = north.width().max(north.height());
        let mut in_square = [north
            .at(((side - north.width()) / 2) as u8, (side - north.height()).div_ceil(2) as u8);
            4];
        for facing in 1..4 {
            let turned = in_square[facing - 1].iter().map(|[x, y]| [y, side as u8 - 1 - x]);
            in_square[facing] = turned.collect::<Vec<_>>().into();
        }
        let inset = |facing: usize| [in_square[facing].x, in_square[facing].y].map(i32::from);
        let tries = |from: usize, turn: Turn| -> Vec<Offset> {
            let Some(kicks) = kicks(from, turn) else { return Vec::new() };
            let (from, to) = (inset(from), inset(turn.after(from)));
            let kicks = [[0, 0]].into_iter().chain(kicks);
            kicks.map(|kick| [0, 1].map(|axis| to[axis] - from[axis] + kick[axis])).collect()
        };
        let entries = |from: usize, turn: Turn| {
            let tries = tries(from, turn);
            (0..tries.len()).map(move |number| {
                let [dx, dy] = tries[number];
                let earlier = tries[..number].iter().map(|[x, y]| Shift::by([dx - x, dy - y]));
                Entry {
                    from,
                    shift: Shift::by([dx, dy]),
                    earlier: earlier.collect(),
                    is_last_kick: turn.is_last_kick(number),
                }
            })
        };
        let facings: [Facing; 4] = std::array::from_fn(|facing| {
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
                entries: Turn::ALL
                    .into_iter()
                    .flat_map(|turn| entries(turn.before(facing), turn))
                    .collect(),
                tries: Turn::ALL.map(|turn| tries(facing, turn)),
            }
        });
        let all_kicks = (0..4).flat_map(|from| Turn::ALL.map(|turn| kicks(from, turn))).flatten();
        let deepest_kick = all_kicks.flatten().map(|[_, dy]| -dy).fold(0, i32::max) as usize;
        let entries = facings.iter().flat_map(|facing| &facing.entries);
        let shifts = entries.flat_map(|entry| entry.earlier.iter().chain([&entry.shift]));
        let headroom = shifts.map(|shift| usize::from(shift.down)).fold(side, usize::max);
        let is_t = is_standard && &name == "T";
        Self { name, is_standard, is_t, side, deepest_kick, headroom, facings }
    }

    /// Whether a turn changes its shape.
    #[inline(always)]
    pub fn can_turn(&self) -> bool {
        self.facings[1].twin != 0
    }

    /// A standard piece's centre from its lower left corner, as fumens and the bot protocol place it.
    /// It turns with the piece. Facing north, it is the middle of the bottom row or just left of that.
    pub fn centre(&self, facing: usize) -> Cell {
        let north = [(self.facings[0].width as u8 - 1) / 2, 0];
        self.facings[..facing].iter().fold(north, |[x, y], from| [y, from.width as u8 - 1 - x])
    }

    /// The cells of a standard piece whose centre is there, unless they are left of or below the field.
    pub fn cells_around(&self, facing: usize, [x, y]: Cell) -> Option<Cells> {
        let [dx, dy] = self.centre(facing);
        Some(self.facings[facing].shape.at(x.checked_sub(dx)?, y.checked_sub(dy)?))
    }

    /// What a field shows of it.
    #[inline(always)]
    pub fn letter(&self) -> u8 {
        self.name.bytes().next().filter(u8::is_ascii_alphabetic).unwrap_or(b'#')
    }
}
