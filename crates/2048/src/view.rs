//! A position as clients see it.

use serde::Serialize;
use utoipa::ToSchema;

use super::board::Slide;
use super::step::Spawn;
use super::{Board, Direction, Rules};

#[derive(Serialize, ToSchema)]
pub struct View {
    /// Rows of tile values, top first; 0 is empty.
    #[schema(value_type = Vec<Vec<u64>>)]
    pub board: Board,
    pub legal_moves: Vec<Direction>,
    /// Whether the target tile has been reached.
    pub won: bool,
    pub rules: Rules,
    /// Null at creation and after an undo.
    #[schema(required)]
    pub last: Option<LastMove>,
}

/// All that a front end needs to animate a move without knowing the rules.
#[derive(Serialize, ToSchema)]
#[schema(as = Twenty48LastMove)]
pub struct LastMove {
    #[serde(rename = "move")]
    pub direction: Direction,
    pub gained: u64,
    pub spawn: Spawn,
    pub slides: Vec<Slide>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Twenty48Choice)]
pub struct Ranked {
    #[serde(rename = "move")]
    pub action: Direction,
    pub value: f64,
    /// The points that the move earns.
    pub gained: u64,
    /// The board after the slide and before the spawn.
    #[schema(value_type = Vec<Vec<u64>>)]
    pub board: Board,
}
