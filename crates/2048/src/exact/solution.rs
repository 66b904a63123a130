//! What perfect play is worth after each slide that a game from a standard start can make.

use tilewright_core::Invalid;

use crate::bitboard::Bitboard;
use crate::search::{Grid, Odds};
use crate::shape::Shape;
use crate::{Board, Rules, Target};

pub const MAX_CELLS: usize = 9;
pub const CERTAIN: f64 = u16::MAX as f64;

/// The exponent of the largest tile that a game from a standard start can make.
pub(super) fn largest_target(shape: Shape) -> u8 {
    shape.cells() as u8 + 1
}

pub(super) fn solvable_shape(rows: usize, cols: usize) -> Result<Shape, Invalid> {
    Shape::new(rows, cols).filter(|shape| shape.cells() <= MAX_CELLS).ok_or_else(|| {
        Invalid::rules(format!(
            "boards from 2×2 up to {MAX_CELLS} cells can be solved, but not {rows}×{cols}"
        ))
    })
}

/// Canonical boards of one tile sum, ascending, and the expected further score of each.
#[derive(Debug, Default, PartialEq)]
pub struct Layer {
    pub boards: Vec<u64>,
    pub values: Vec<f64>,
    /// Only an abridged solution has these. For each target from the largest down, each board's chance
    /// of it in parts of [`CERTAIN`]. A target that all the boards have made is left out.
    pub chances: Vec<Vec<u16>>,
}

impl Layer {
    pub fn bytes_per_board(targets: usize) -> usize {
        size_of::<(u64, f64)>() + targets * size_of::<u16>()
    }

    pub fn value(&self, canonical: u64) -> Option<f64> {
        self.boards.binary_search(&canonical).ok().map(|place| self.values[place])
    }
}

/// The expected further score under perfect play, of every board of one size unless it is abridged.
#[derive(Debug, PartialEq)]
pub struct Solution {
    pub(super) shape: Shape,
    pub(super) four_probability: f64,
    /// By half the tile sum.
    pub(super) layers: Vec<Layer>,
    /// Whether it has only the boards that perfect play meets.
    pub(super) is_abridged: bool,
}

impl Solution {
    /// One that knows no board, for rules that can be solved.
    pub(super) fn empty(rules: &Rules) -> Self {
        let shape = Shape::new(rules.rows, rules.cols).expect("the board is small enough");
        Self {
            shape,
            four_probability: rules.four_probability,
            layers: Vec::new(),
            is_abridged: false,
        }
    }

    /// Whether it has the value of each of a board's moves. A whole one has, in any standard game.
    pub(crate) fn covers(&self, board: &Board) -> bool {
        board.after_moves().iter().flatten().all(|after| self.value(after).is_some())
    }

    pub(super) fn odds(&self) -> Odds {
        Rules { four_probability: self.four_probability, ..Rules::STANDARD }.odds()
    }

    pub(crate) fn is_abridged(&self) -> bool {
        self.is_abridged
    }

    pub(crate) fn bytes(&self) -> usize {
        let of = |layer: &Layer| layer.boards.len() * Layer::bytes_per_board(layer.chances.len());
        self.layers.iter().map(of).sum()
    }

    pub(crate) fn is_for(&self, rules: &Rules) -> bool {
        Shape::new(rules.rows, rules.cols) == Some(self.shape)
            && rules.four_probability == self.four_probability
    }

    /// Whether a game from a standard start can grow as heavy as this board.
    pub(crate) fn reaches(&self, board: &Board) -> bool {
        board.tile_sum() / 2 < self.layers.len() as u64
    }

    /// The value of a board straight after a slide, if the solution has it.
    pub(super) fn value(&self, after: &Board) -> Option<f64> {
        let layer = self.layers.get(usize::try_from(after.tile_sum() / 2).ok()?)?;
        layer.value(self.shape.canonical(self.shape.embed(after)?))
    }

    /// The chance of a target that a board straight after a slide has yet to make, if the solution has it.
    pub(super) fn chance(&self, canonical: u64, target: Target) -> Option<f64> {
        let layer = self.layers.get(Bitboard(canonical).tile_sum() as usize / 2)?;
        let chances =
            layer.chances.get(usize::from(largest_target(self.shape).checked_sub(target.0)?))?;
        Some(f64::from(chances[layer.boards.binary_search(&canonical).ok()?]) / CERTAIN)
    }
}

/// Names the rules that it solves.
impl std::fmt::Display for Solution {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} with four_probability {}", self.shape, self.four_probability)
    }
}
