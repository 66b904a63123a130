//! A game of 2048 in progress.

use tilewright_core::{Illegal, Invalid};

use crate::{Board, Direction, Rules, Step};

/// A game of 2048: its rules, board and score.
///
/// ```
/// use tilewright_2048::{Game, Seed, Setup, Twenty48};
///
/// let seed = Seed::from(7);
/// let mut game = Twenty48::start(Setup::default(), &mut seed.for_start())?;
/// let first = game.board().legal_moves().next().unwrap();
/// game.play(first, &mut seed.for_move(0))?;
/// assert_eq!(game.score(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Twenty48 {
    rules: Rules,
    board: Board,
    pub(crate) score: u64,
    /// Boxed, so that the start which each game keeps is half the size.
    pub(crate) last: Option<Box<LastMove>>,
}

/// The move that led to a position.
#[derive(Clone, Debug)]
pub struct LastMove {
    /// The board that it was made on.
    pub before: Board,
    /// Its direction and its spawn.
    pub step: Step,
    /// The points that it earned.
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

    /// The tiles as they stand.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Those that it was started with.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether the target tile has been reached.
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
