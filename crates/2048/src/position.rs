//! A game of 2048 in progress.

use tilewright_core::{
    Choice, Game, GameRng, Illegal, Invalid, Opening, SearchControl, Unresolved,
};

use super::setup::Start;
use super::step::{Spawn, SpawnDraw, Step};
use super::view::{LastMove, Ranked, View};
use super::{Board, Bot, Direction, Models, Query, Rules, Setup};

#[derive(Clone, Debug)]
pub struct Twenty48 {
    rules: Rules,
    board: Board,
    score: u64,
    /// Boxed, so that the start which each game keeps is half the size.
    last: Option<Box<Played>>,
}

#[derive(Clone, Debug)]
struct Played {
    before: Board,
    step: Step,
    gained: u64,
}

impl Twenty48 {
    fn new(rules: Rules, board: Board) -> Result<Self, Invalid> {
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

    /// Takes the outcome of moves that were made on a quicker board.
    pub(super) fn skip_to(&mut self, board: Board, gained: u64) {
        (self.board, self.score, self.last) = (board, self.score + gained, None);
    }

    fn slide(&self, direction: Direction) -> Result<(Board, u64), Illegal> {
        self.board.slide(direction).ok_or_else(|| Illegal(format!("{direction} moves no tile")))
    }

    fn advance(&mut self, step: Step, board: Board, gained: u64) {
        let played = Played { before: self.board, step, gained };
        match &mut self.last {
            Some(last) => **last = played,
            none => *none = Some(Box::new(played)),
        }
        self.board = board;
        self.score += gained;
    }
}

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

impl Game for Twenty48 {
    const NAME: &'static str = "2048";
    const TYPE_NAME: &'static str = "Twenty48";

    type Setup = Setup;
    type Query = Query;
    type Rules = Rules;
    type Start = Start;
    type Request = Direction;
    type Move = Direction;
    type Step = Step;
    type View = View;
    type Ranked = Ranked;
    type Best = Direction;
    type Bot = Bot;
    type Models = Models;

    fn create(setup: Setup, rng: &mut GameRng) -> Result<(Self, Option<String>), Invalid> {
        match setup.checked()? {
            (_, Some(board)) if board.largest_tile() == 0 => Err(Invalid::board(
                "the board has no tile, so no move could be made; leave it out to start with two spawns",
            )),
            (rules, Some(board)) => Ok((Self::new(rules, board)?, None)),
            (rules, None) => {
                let mut board = Board::empty(rules.rows, rules.cols);
                spawn(&mut board, &rules, rng);
                spawn(&mut board, &rules, rng);
                Ok((Self::new(rules, board)?, rules.preset()))
            }
        }
    }

    fn from_query(query: Query) -> Result<Self, Invalid> {
        let board = query.board.read(query.format)?;
        let four_probability = query.four_probability.unwrap_or(Rules::STANDARD.four_probability);
        let rules =
            Rules { rows: board.rows(), cols: board.cols(), four_probability, ..Rules::STANDARD };
        Self::new(rules.checked()?, board)
    }

    fn from_opening(Opening { rules, start }: Opening<Self>) -> Result<Self, Invalid> {
        let rules = rules.checked().map_err(|error| error.within("rules"))?;
        let position = start.board.read(None).and_then(|board| Self::new(rules, board));
        position.map_err(|error| error.within("start"))
    }

    fn opening(&self) -> Opening<Self> {
        Opening { rules: self.rules, start: Start { board: (&self.board).into() } }
    }

    fn move_for(
        &self,
        direction: Direction,
        _: &Models,
        _: &dyn SearchControl,
    ) -> Result<Direction, Unresolved> {
        Ok(direction)
    }

    fn request_of(step: Step) -> Direction {
        step.direction
    }

    fn play(&mut self, direction: Direction, rng: &mut GameRng) -> Result<Step, Illegal> {
        let (mut board, gained) = self.slide(direction)?;
        let step = Step { direction, spawn: spawn(&mut board, &self.rules, rng) };
        self.advance(step, board, gained);
        Ok(step)
    }

    fn apply(&mut self, step: Step) -> Result<(), Illegal> {
        let (mut board, gained) = self.slide(step.direction)?;
        let Spawn { row, col, value } = step.spawn;
        let refuse =
            |why| Illegal(format!("a {value} cannot spawn at row {row}, col {col}: {why}"));
        let exponent = match (value, self.rules.four_probability) {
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

    fn again(step: Step, direction: Direction) -> Option<Step> {
        (step.direction == direction).then_some(step)
    }

    fn forget_last_move(&mut self) {
        self.last = None;
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn is_over(&self) -> bool {
        self.board.legal_moves().next().is_none()
    }

    fn view(&self) -> View {
        let last = self.last.as_deref().map(|Played { before, step, gained }| LastMove {
            direction: step.direction,
            gained: *gained,
            spawn: step.spawn,
            slides: before.slides(step.direction),
        });
        let legal_moves = self.listed_moves().unwrap_or_default();
        View { board: self.board, legal_moves, won: self.is_won(), rules: self.rules, last }
    }

    fn listed_moves(&self) -> Option<Vec<Direction>> {
        Some(self.board.legal_moves().collect())
    }

    fn describe(&self, choices: &[Choice<Self>], _: &dyn SearchControl) -> Vec<Ranked> {
        let ranked = |&Choice::<Self> { action, value }| {
            self.board.slide(action).map(|(board, gained)| Ranked { action, value, gained, board })
        };
        choices.iter().filter_map(ranked).collect()
    }

    fn headline(best: &Ranked) -> Direction {
        best.action
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Played>()
    }

    fn pack(step: Step, bytes: &mut Vec<u8>) {
        bytes.extend(step.to_bytes());
    }

    fn unpack(bytes: &[u8]) -> Option<(Step, &[u8])> {
        let (step, rest) = bytes.split_first_chunk()?;
        Some((Step::from_bytes(*step)?, rest))
    }
}
