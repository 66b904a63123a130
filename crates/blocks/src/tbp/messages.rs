//! What each side sends. The protocol has unknown messages and unknown fields ignored.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::Invalid;

use crate::grid::cells::Cells;
use crate::grid::piece::{Piece, PieceId};
use crate::placements::Placement;
use crate::rules::{Rules, Spin};

pub(super) const BOARD_WIDTH: usize = 10;
pub(super) const BOARD_ROWS: usize = 40;

/// What a front end sends.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// Asks whether the bot can play.
    Rules {
        /// How pieces are dealt.
        #[serde(default)]
        randomizer: Value,
    },
    /// Begins a game.
    Start(Start),
    /// Ends the game.
    Stop,
    /// Asks for moves.
    Suggest,
    /// Says which move was made.
    Play {
        /// The move.
        #[serde(rename = "move")]
        action: Move,
    },
    /// Adds to the queue.
    NewPiece {
        /// Its letter.
        piece: String,
    },
    /// Ends the session.
    Quit,
    /// Any other type.
    #[serde(other)]
    Unknown,
}

/// What a bot sends.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    /// Its first message.
    Info {
        /// The bot's.
        #[serde(default)]
        name: String,
        /// The release.
        #[serde(skip_deserializing)]
        version: &'static str,
        /// Who made it.
        #[serde(skip_deserializing)]
        author: &'static str,
        /// The protocol's extensions that it has.
        #[serde(skip_deserializing)]
        features: Vec<&'static str>,
    },
    /// Accepts `rules`.
    Ready,
    /// Refuses `rules`.
    Error {
        /// Why.
        #[serde(default)]
        reason: String,
    },
    /// The answer to `suggest`.
    Suggestion {
        /// Best first.
        moves: Vec<Move>,
        /// What the search did.
        #[serde(skip_deserializing)]
        move_info: MoveInfo,
    },
    /// Any other type.
    #[serde(other)]
    Unknown,
}

/// The figures of a search.
#[derive(Default, Serialize)]
pub struct MoveInfo {
    pub(super) nodes: u64,
    pub(super) nps: u64,
    pub(super) depth: u8,
}

/// A front end's position.
#[derive(Serialize, Deserialize)]
pub struct Start {
    pub(super) hold: Option<String>,
    /// It starts with the piece in hand.
    pub(super) queue: Vec<String>,
    #[serde(default)]
    pub(super) combo: u32,
    #[serde(default)]
    pub(super) back_to_back: bool,
    /// Rows from the bottom.
    pub(super) board: Vec<[Option<String>; BOARD_WIDTH]>,
    /// As it stands after the queue.
    #[serde(default)]
    pub(super) randomizer: Value,
}

/// A placement, as the protocol writes it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Move {
    location: Location,
    #[serde(default)]
    pub(super) spin: Spin,
}

/// A piece by its centre.
#[derive(Clone, Serialize, Deserialize)]
struct Location {
    r#type: String,
    orientation: Orientation,
    x: u8,
    y: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Orientation {
    North,
    East,
    South,
    West,
}

impl Move {
    /// `floor` is the count of solid rows under the field.
    pub(super) fn new(
        piece: &Piece,
        Placement { facing, x, y, spin }: Placement,
        floor: u8,
    ) -> Self {
        use Orientation::{East, North, South, West};
        let [dx, dy] = piece.centre(facing.into());
        let orientation = [North, East, South, West][usize::from(facing)];
        let location =
            Location { r#type: piece.name.to_string(), orientation, x: x + dx, y: y + dy + floor };
        Self { location, spin }
    }

    /// Its piece and its cells.
    pub(super) fn read(&self, rules: &Rules, floor: u8) -> Result<(PieceId, Cells), Invalid> {
        let Location { ref r#type, orientation, x, y } = self.location;
        let id = rules.piece_named(r#type)?;
        let cells = y
            .checked_sub(floor)
            .and_then(|y| rules.piece(id).cells_around(orientation as usize, [x, y]));
        Ok((id, cells.ok_or_else(no_room)?))
    }
}

pub(super) fn no_room() -> Invalid {
    Invalid::request("those cells are not all empty and inside the field")
}

/// Refuses rules that the protocol cannot describe.
pub(super) fn check_rules(rules: &Rules) -> Result<(), Invalid> {
    let is_standard = rules.pieces.iter().all(|piece| piece.is_standard);
    if is_standard && rules.width == BOARD_WIDTH && rules.ceiling() <= BOARD_ROWS {
        return Ok(());
    }
    Err(Invalid::rules(
        "the bot protocol needs standard pieces, and a field 10 wide and at most 20 high",
    ))
}
