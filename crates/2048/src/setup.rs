//! Positions as clients describe them, before any check.

use serde::{Deserialize, Serialize};
use tilewright_core::Invalid;

use super::notation::{Format, WrittenBoard};
use super::rules::checked_side;
use super::{Board, Rules, Twenty48};

/// How to start a game.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(examples(json!({ "size": 4, "player": "me" }))))]
pub struct Setup {
    /// The side of a square board (default 4). Give this, or `rows` and `cols`.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub size: Option<usize>,
    /// The board's height.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub rows: Option<usize>,
    /// The board's width.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub cols: Option<usize>,
    /// The chance that a spawn is a 4 (default 0.1).
    #[cfg_attr(feature = "schema", schema(minimum = 0, maximum = 1))]
    pub four_probability: Option<f64>,
    /// The tile that sets `won`: a power of two (default 2048).
    #[cfg_attr(feature = "schema", schema(minimum = 4))]
    pub target: Option<u64>,
    /// A first position, in place of two spawns.
    pub board: Option<WrittenBoard>,
    /// How `board` writes its tiles.
    pub format: Option<Format>,
}

impl Setup {
    /// The rules, and the first board if one was given.
    pub fn checked(self) -> Result<(Rules, Option<Board>), Invalid> {
        let stated = match (self.size, self.rows, self.cols) {
            (None, None, None) => None,
            (Some(size), None, None) => Some((checked_side("size", size)?, size)),
            (None, Some(rows), Some(cols)) => Some((rows, cols)),
            (Some(_), ..) => {
                return Err(Invalid::rules("give `size`, or `rows` and `cols`, not both"));
            }
            (None, ..) => return Err(Invalid::rules("give both `rows` and `cols`, or `size`")),
        };
        let board = match (&self.board, self.format) {
            (Some(written), format) => Some(written.read_sized(format, stated)?),
            (None, Some(_)) => return Err(Invalid::request("format: there is no `board` to read")),
            (None, None) => None,
        };
        let standard = Rules::STANDARD;
        let (rows, cols) = stated
            .or(board.map(|board| (board.rows(), board.cols())))
            .unwrap_or((standard.rows, standard.cols));
        let four_probability = self.four_probability.unwrap_or(standard.four_probability);
        let target = self.target.unwrap_or(standard.target);
        Ok((Rules { rows, cols, four_probability, target }.checked()?, board))
    }
}

/// A position to analyse.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(examples(json!({ "board": [[2, 2, 0, 0], [0, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 8]] }))))]
pub struct Query {
    /// The tiles.
    pub board: WrittenBoard,
    /// How `board` writes its tiles.
    pub format: Option<Format>,
    /// With `cols`, the shape of a board that is one flat list of cells and is not square.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub rows: Option<usize>,
    /// With `rows`.
    #[cfg_attr(feature = "schema", schema(minimum = 2, maximum = 16))]
    pub cols: Option<usize>,
    /// The chance that a spawn is a 4 (default 0.1).
    #[cfg_attr(feature = "schema", schema(minimum = 0, maximum = 1))]
    pub four_probability: Option<f64>,
}

impl Query {
    /// A query for a board, under the usual odds.
    pub fn new(board: WrittenBoard, format: Option<Format>) -> Self {
        Self { board, format, rows: None, cols: None, four_probability: None }
    }

    /// The position that it describes.
    pub fn checked(self) -> Result<Twenty48, Invalid> {
        let Self { board, format, rows, cols, four_probability } = self;
        let setup =
            Setup { board: Some(board), format, rows, cols, four_probability, ..Setup::default() };
        let (rules, board) = setup.checked()?;
        Twenty48::new(rules, board.expect("a board was given"))
    }
}

/// A first position.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Twenty48Start))]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// The tiles.
    pub board: WrittenBoard,
}
