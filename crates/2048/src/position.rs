//! A game of 2048 in progress.

use tilewright_core::{Illegal, Invalid};

use crate::{Board, Direction, Rules, Step};

#[derive(Clone, Debug)]
pub struct Twenty48 {
    rules: Rules,
    board: Board,
    pub(crate) score: u64,
    /// Boxed, so that the start which each game keeps is half the size.
    pub(crate) last: Option<Box<LastMove>>,
}

#[derive(Clone, Debug)]
pub struct LastMove {
    pub before: Board,
    pub step: Step,
    pub gained: u64,
}

/// Under the standard odds and target, with no score yet.
impl From<Board> for Twenty48 {
    fn from(board: Board) -> Self {
        let rules = Rules { rows: board.rows(), cols: board.cols(), ..Rules::STANDARD };
        Self { rules, board, score: 0, last: None }
    }
}

impl Twenty48 {
    pub(crate) fn new(rules: Rules, board: Board) -> Result<Self, Invalid> {
        if (board.rows(), board.cols()) != (rules.rows, rules.cols) {
            return Err(Invalid::board(format!(
                "the board is {}×{}, but the rules ask for {}×{}",
                board.rows(),
                board.cols(),
                rules.rows,
                rules.cols
            )));
        }
        Ok(Self { rules, board, score: 0, last: None })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn is_won(&self) -> bool {
        self.board.largest_tile() >= self.rules.target
    }

    /// The latest move, unless it was forgotten or none has been made.
    pub fn last_move(&self) -> Option<&LastMove> {
        self.last.as_deref()
    }

    /// Takes the outcome of moves that were made on a quicker board.
    pub(crate) fn skip_to(&mut self, board: Board, gained: u64) {
        (self.board, self.score, self.last) = (board, self.score + gained, None);
    }

    pub(crate) fn slide(&self, direction: Direction) -> Result<(Board, u64), Illegal> {
        self.board.slide(direction).ok_or_else(|| Illegal(format!("{direction} moves no tile")))
    }

    pub(crate) fn advance(&mut self, step: Step, board: Board, gained: u64) {
        let played = LastMove { before: self.board, step, gained };
        match &mut self.last {
            Some(last) => **last = played,
            none => *none = Some(Box::new(played)),
        }
        self.board = board;
        self.score += gained;
    }
}
