//! A fumen's size, and its numbers for colours, pieces and facings.

use fumen::{CellColor, PieceType, RotationState};

pub const WIDTH: usize = 10;
/// Below them is a row of waiting garbage, which is no part of the field.
pub const ROWS: usize = 23;

/// By fumen's numbers.
pub const COLOURS: [(u8, CellColor); 9] = [
    (b'.', CellColor::Empty),
    (b'I', CellColor::I),
    (b'L', CellColor::L),
    (b'O', CellColor::O),
    (b'Z', CellColor::Z),
    (b'T', CellColor::T),
    (b'J', CellColor::J),
    (b'S', CellColor::S),
    (b'#', CellColor::Grey),
];
/// By fumen's numbers, from 1.
pub const PIECES: [(&str, PieceType); 7] = [
    ("I", PieceType::I),
    ("L", PieceType::L),
    ("O", PieceType::O),
    ("Z", PieceType::Z),
    ("T", PieceType::T),
    ("J", PieceType::J),
    ("S", PieceType::S),
];
/// By our facings.
pub const ROTATIONS: [RotationState; 4] =
    [RotationState::North, RotationState::East, RotationState::South, RotationState::West];
