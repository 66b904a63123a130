//! The rules of 2048.

use tilewright_core::{Game, GameRng, Illegal, Invalid, Opening, ReplayReader};

use crate::step::{Spawn, SpawnDraw, Step};
use crate::{Board, Bot, Direction, Models, Rules, Setup, Start, Twenty48, verse};

/// Adds a tile to a board that has an empty cell.
fn spawn(board: &mut Board, rules: &Rules, rng: &mut GameRng) -> Spawn {
    let draw = SpawnDraw::new(rng, rules.four_probability);
    let nth = draw.place.below(board.empty_indices().count());
    let index = board.empty_indices().nth(nth).expect("the draw is below the count");
    let exponent = 1 + u8::from(draw.is_four);
    board.exponents_mut()[index] = exponent;
    let cell = board.cell_at(index);
    Spawn { row: cell.row, col: cell.col, value: 1 << exponent }
}

impl Board {
    /// The two spawns that start a game.
    pub(crate) fn opening(rules: &Rules, rng: &mut GameRng) -> Self {
        let mut board = Self::empty(rules.rows, rules.cols);
        spawn(&mut board, rules, rng);
        spawn(&mut board, rules, rng);
        board
    }
}

impl Game for Twenty48 {
    const NAME: &'static str = "2048";

    type Setup = Setup;
    type Rules = Rules;
    type Start = Start;
    type Move = Direction;
    type Step = Step;
    type Bot = Bot;
    type Models = Models;

    fn start(setup: Setup, rng: &mut GameRng) -> Result<Self, Invalid> {
        match setup.checked()? {
            (_, Some(board)) if board.largest_tile() == 0 => Err(Invalid::board(
                "the board has no tile, so no move could be made; leave it out to start with two spawns",
            )),
            (rules, Some(board)) => Self::new(rules, board),
            (rules, None) => Self::new(rules, Board::opening(&rules, rng)),
        }
    }

    fn from_opening(Opening { rules, start }: Opening<Self>) -> Result<Self, Invalid> {
        let rules = rules.checked().map_err(|error| error.within("rules"))?;
        let position = start.board.read(None).and_then(|board| Self::new(rules, board));
        position.map_err(|error| error.within("start"))
    }

    fn replay_reader(head: &[u8]) -> Option<ReplayReader<Self>> {
        verse::begins(head).then_some(verse::read)
    }

    fn opening(&self) -> Opening<Self> {
        Opening { rules: *self.rules(), start: Start { board: self.board().into() } }
    }

    fn play(&mut self, direction: Direction, rng: &mut GameRng) -> Result<Step, Illegal> {
        let (mut board, gained) = self.slide(direction)?;
        let step = Step { direction, spawn: spawn(&mut board, self.rules(), rng) };
        self.advance(step, board, gained);
        Ok(step)
    }

    fn apply(&mut self, step: Step) -> Result<(), Illegal> {
        let (mut board, gained) = self.slide(step.direction)?;
        let Spawn { row, col, value } = step.spawn;
        let refuse =
            |why| Illegal(format!("a {value} cannot spawn at row {row}, col {col}: {why}"));
        let exponent = match (value, self.rules().four_probability) {
            (2, 1.0) | (4, 0.0) => return Err(refuse("four_probability rules it out")),
            (2, _) => 1,
            (4, _) => 2,
            _ => return Err(refuse("a spawn is a 2 or a 4")),
        };
        let index =
            board.index_of(step.spawn.cell()).ok_or_else(|| refuse("that is off the board"))?;
        if std::mem::replace(&mut board.exponents_mut()[index], exponent) != 0 {
            return Err(refuse("that cell is taken"));
        }
        self.advance(step, board, gained);
        Ok(())
    }

    fn step_for_same_move(step: Step, direction: Direction) -> Option<Step> {
        (step.direction == direction).then_some(step)
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn is_over(&self) -> bool {
        self.board().legal_moves().next().is_none()
    }
}
