//! Many games that each make a move at once, for those who train agents. A cell is stored with the
//! same cell of every other game, so one vector instruction works on them all.
//!
//! Each `black_box` keeps some lanes together in memory, where the compiler would take them apart.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod slide;
#[cfg(test)]
mod tests;
mod vector;

use std::array::from_fn;
use std::hint::black_box;

use tilewright_core::{Invalid, LeadingBits, Seed, with_best_instructions};

use self::slide::{count_empty, legal_moves, slide, spawn};
use self::vector::{LANES, Lanes, Portable, Vectors};
use crate::step::SpawnDraw;
use crate::{Board, Rules, Twenty48};

/// Games under the same rules, one in each of [`Lockstep::LANES`] lanes. Each goes just as a
/// [`Twenty48`] with its seed would.
///
/// ```
/// use tilewright_2048::{Direction, Game, Lockstep, Rules};
///
/// let mut games = Lockstep::new(Rules::STANDARD)?;
/// games.load(0, 7, &"2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0".parse()?);
/// games.start(1, 8);
/// let outcome = games.play(&[Direction::Left as u8; Lockstep::LANES]);
/// assert_eq!((outcome.gained[0], games.game(0).score()), (4, 4));
/// # Ok::<(), tilewright_2048::Invalid>(())
/// ```
#[derive(Clone)]
pub struct Lockstep {
    rules: Rules,
    cells: Box<[Lanes]>,
    seeds: [u64; LANES],
    move_counts: [u64; LANES],
    scores: [u64; LANES],
}

/// What one move did in each lane.
pub struct LockstepOutcome {
    /// 1 if it was legal, and so was made, and otherwise 0.
    pub moved: [u8; LANES],
    /// The points that it earned.
    pub gained: [u64; LANES],
}

/// Evaluates the body with the best vectors that the processor has, and with the board's sides.
/// Those of 4×4 are constants, so that its loops unroll.
macro_rules! tuned {
    ($rules:expr, |$vectors:ident, $rows:ident, $cols:ident| $body:expr) => {
        with_best_instructions(
            #[inline(always)]
            || {
                let ($rows, $cols) = ($rules.rows, $rules.cols);
                #[cfg(target_arch = "x86_64")]
                if let Some($vectors) = crate::learning::avx2::Avx2::detect() {
                    if ($rows, $cols) == (4, 4) {
                        let ($rows, $cols) = (4, 4);
                        return $body;
                    }
                    return $body;
                }
                let $vectors = Portable;
                $body
            },
        )
    };
}

impl Lockstep {
    /// How many games it holds.
    pub const LANES: usize = LANES;

    /// With an empty board, and so no legal move, in every lane.
    pub fn new(rules: Rules) -> Result<Self, Invalid> {
        let rules = rules.checked()?;
        let (cells, zeros) = (vec![[0; LANES]; rules.rows * rules.cols].into(), [0; LANES]);
        Ok(Self { rules, cells, seeds: zeros, move_counts: zeros, scores: zeros })
    }

    /// Puts a new game in a lane.
    pub fn start(&mut self, lane: usize, seed: u64) {
        self.load(lane, seed, &Board::opening(&self.rules, &mut Seed::from(seed).for_start()));
    }

    /// Puts a game that starts from `board` in a lane. Panics unless the board has the rules' size.
    pub fn load(&mut self, lane: usize, seed: u64, board: &Board) {
        assert_eq!((board.rows(), board.cols()), (self.rules.rows, self.rules.cols));
        for (cell, &exponent) in self.cells.iter_mut().zip(board.exponents()) {
            cell[lane] = exponent;
        }
        (self.seeds[lane], self.move_counts[lane], self.scores[lane]) = (seed, 0, 0);
    }

    /// Makes a move in each lane, given as its place in [`Direction::ALL`](crate::Direction::ALL). An illegal move, or any
    /// larger number, leaves its game as it is.
    pub fn play(&mut self, moves: &[u8; LANES]) -> LockstepOutcome {
        tuned!(self.rules, |vectors, rows, cols| self.play_by(vectors, (rows, cols), moves))
    }

    #[inline(always)]
    fn play_by(
        &mut self,
        v: impl Vectors,
        (rows, cols): (usize, usize),
        moves: &Lanes,
    ) -> LockstepOutcome {
        let (cells, mut gained) = (&mut self.cells[..rows * cols], [0; LANES]);
        let is_still = slide(v, cells, (rows, cols), v.load(moves), &mut gained);

        let (empty, odds) = (count_empty(v, cells), self.rules.four_probability);
        let [places, values] = LeadingBits::for_moves(&self.seeds, &self.move_counts);
        let (nth, are_fours) = match (places.below(black_box(&empty)), values.happens(odds)) {
            (Some(nth), Some(are_fours)) => (nth, are_fours),
            _ => whole_draws((&self.seeds, &self.move_counts), &empty, odds),
        };
        let exponents = are_fours.map(|is_four| 1 + u8::from(is_four));
        spawn(v, cells, v.load(black_box(&nth)), v.unless(is_still, v.load(black_box(&exponents))));

        let moved = v.store(v.unless(is_still, v.all(1)));
        for (lane, &moved) in black_box(&moved).iter().enumerate() {
            self.move_counts[lane] += u64::from(moved);
            self.scores[lane] += gained[lane];
        }
        LockstepOutcome { moved, gained }
    }

    /// Writes each lane's [`Board::exponents`] in turn, for as many lanes as there is room.
    pub fn write_boards(&self, out: &mut [u8]) {
        tuned!(self.rules, |vectors, rows, cols| vectors
            .transpose(&self.cells[..rows * cols], out));
    }

    /// The same with four bytes a lane, one for each of [`Direction::ALL`](crate::Direction::ALL):
    /// 1 if it is legal, and otherwise 0.
    pub fn write_legal_moves(&self, out: &mut [u8]) {
        tuned!(self.rules, |vectors, rows, cols| {
            vectors.transpose(&legal_moves(vectors, &self.cells[..rows * cols], rows, cols), out)
        });
    }

    /// A lane's game, without its last move.
    pub fn game(&self, lane: usize) -> Twenty48 {
        let mut board = Board::empty(self.rules.rows, self.rules.cols);
        for (exponent, cell) in board.exponents_mut().iter_mut().zip(&self.cells) {
            *exponent = cell[lane];
        }
        let mut game = Twenty48::new(self.rules, board).expect("the board has the rules' size");
        game.score = self.scores[lane];
        game
    }

    /// Those that each lane's game was started with.
    pub fn seeds(&self) -> &[u64; LANES] {
        &self.seeds
    }

    /// The moves that each has made.
    pub fn move_counts(&self) -> &[u64; LANES] {
        &self.move_counts
    }

    /// The points that each has earned.
    pub fn scores(&self) -> &[u64; LANES] {
        &self.scores
    }
}

/// Where each lane spawns and whether it is a 4, for the one step in hundreds that needs all the bits.
#[cold]
#[inline(never)]
fn whole_draws(
    (seeds, move_counts): (&[u64; LANES], &[u64; LANES]),
    empty: &Lanes,
    four_probability: f64,
) -> ([u8; LANES], [bool; LANES]) {
    let draws: [_; LANES] = from_fn(|lane| {
        SpawnDraw::new(&mut Seed::from(seeds[lane]).for_move(move_counts[lane]), four_probability)
    });
    let nth = from_fn(|lane| draws[lane].place.below(empty[lane].into()) as u8);
    (nth, draws.map(|draw| draw.is_four))
}
