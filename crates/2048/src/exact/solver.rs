//! Solves a small board. A slide keeps the tile sum and a spawn raises it, so the boards fall into
//! layers: they are listed from the lightest layer up, and then valued from the heaviest down.

use std::thread;

use tilewright_core::{Invalid, Stopped};

use super::solution::{Layer, Solution, solvable_shape};
use crate::Rules;
use crate::bitboard::Bitboard;
use crate::shape::Shape;

/// A thread is not worth starting for fewer boards.
pub(super) const MIN_SHARE: usize = 2048;

/// What a [`Solver`] found.
pub struct Solved {
    /// For the exact bot to play by.
    pub solution: Solution,
    /// Of a new game, under perfect play.
    pub expected_score: f64,
    /// Boards that a player can face, lost ones included, up to symmetry.
    pub positions: u64,
}

/// How far a [`Solver`] has come.
#[derive(Clone, Copy)]
pub struct Progress {
    /// The positions found so far.
    pub listed: u64,
    /// Those of them that have a value.
    pub valued: u64,
}

/// Solves a small board.
///
/// ```
/// use tilewright_2048::Rules;
/// use tilewright_2048::exact::Solver;
///
/// let solver = Solver::new(&Rules { rows: 2, cols: 2, ..Rules::STANDARD }, 1)?;
/// assert_eq!(solver.solve(|_| Ok(())).unwrap().expected_score.round(), 67.0);
/// # Ok::<(), tilewright_2048::Invalid>(())
/// ```
pub struct Solver {
    shape: Shape,
    four_probability: f64,
    threads: usize,
}

impl Solver {
    /// Refuses a board of more than nine cells.
    pub fn new(rules: &Rules, threads: usize) -> Result<Self, Invalid> {
        let shape = solvable_shape(rules.rows, rules.cols)?;
        Ok(Self { shape, four_probability: rules.four_probability, threads })
    }

    /// `watch` is told the count of positions after each layer, and may stop the work.
    pub fn solve(
        &self,
        mut watch: impl FnMut(Progress) -> Result<(), Stopped>,
    ) -> Result<Solved, Stopped> {
        let mut progress = Progress { listed: 0, valued: 0 };
        // `states` are boards before a slide, and `slid` boards after one. A game's first tile
        // stands in for a slide, since a spawn follows it too.
        let (mut states, mut slid) = (Vec::<Layer>::new(), Vec::<Layer>::new());
        while slid.len() < 3 || slid.iter().rev().take(2).any(|layer| !layer.boards.is_empty()) {
            let positions = self.positions_after(&slid);
            let slides = self.distinct(&positions, |board| self.shape.after_moves(board));
            let first_tiles = self.distinct(&[0], |empty| self.spawned(empty, slid.len()));
            let boards = merged([slides, first_tiles]);
            progress.listed += positions.len() as u64;
            states.push(Layer { boards: positions, ..Layer::default() });
            slid.push(Layer { boards, ..Layer::default() });
            watch(progress)?;
        }

        for (number, layer) in slid.iter_mut().enumerate().rev() {
            layer.values =
                self.each(&layer.boards, |board| self.mean_over_spawns(board, &states[number..]));
            states[number].values =
                self.each(&states[number].boards, |board| self.best_move(board, layer));
            states.truncate(number + 2);
            progress.valued += states[number].boards.len() as u64;
            watch(progress)?;
        }

        let first_tile = |(two, exponent, odds): (u64, u8, f64)| {
            let board = self.shape.canonical(Bitboard(two << (exponent - 1)));
            odds * slid[usize::from(exponent)].value(board).expect("each first tile was listed")
        };
        let cells = f64::from(self.shape.rows * self.shape.cols);
        let expected_score = self.spawns(Bitboard(0)).map(first_tile).sum::<f64>() / cells;
        let solution = Solution {
            shape: self.shape,
            four_probability: self.four_probability,
            layers: slid,
            is_abridged: false,
        };
        Ok(Solved { solution, expected_score, positions: progress.listed })
    }

    /// Each empty cell with each exponent that can spawn there, and the odds of that exponent.
    fn spawns(&self, board: Bitboard) -> impl Iterator<Item = (u64, u8, f64)> {
        let tiles = [(1, 1.0 - self.four_probability), (2, self.four_probability)];
        self.shape
            .empty_cells(board)
            .flat_map(move |two| tiles.map(|(exponent, odds)| (two, exponent, odds)))
            .filter(|&(.., odds)| odds > 0.0)
    }

    /// The boards that one spawn of an exponent can make.
    fn spawned(&self, board: Bitboard, exponent: usize) -> impl Iterator<Item = Bitboard> {
        self.spawns(board)
            .filter(move |&(_, spawned, _)| usize::from(spawned) == exponent)
            .map(move |(two, ..)| Bitboard(board.0 | two << (exponent - 1)))
    }

    /// The next layer's positions: a 2 leads to it from the last layer, and a 4 from the one before.
    fn positions_after(&self, slid: &[Layer]) -> Vec<u64> {
        let sources = slid.iter().rev().zip([1, 2]);
        merged(sources.map(|(layer, exponent)| {
            self.distinct(&layer.boards, |board| self.spawned(board, exponent))
        }))
    }

    /// `states` starts at the board's own layer.
    fn mean_over_spawns(&self, board: Bitboard, states: &[Layer]) -> f64 {
        let weighted = |(two, exponent, odds): (u64, u8, f64)| {
            let position = self.shape.canonical(Bitboard(board.0 | two << (exponent - 1)));
            odds * states[usize::from(exponent)].value(position).expect("each spawn was listed")
        };
        self.spawns(board).map(weighted).sum::<f64>() / self.shape.empty_cells(board).count() as f64
    }

    fn best_move(&self, board: Bitboard, slid: &Layer) -> f64 {
        let value = |after: Bitboard| {
            let gained = after.score_from_twos() - board.score_from_twos();
            gained as f64 + slid.value(self.shape.canonical(after)).expect("each slide was listed")
        };
        self.shape.after_moves(board).map(value).fold(0.0, f64::max)
    }

    /// The canonical boards that follow any of `boards`, ascending.
    fn distinct<I: Iterator<Item = Bitboard>>(
        &self,
        boards: &[u64],
        successors: impl Fn(Bitboard) -> I + Sync,
    ) -> Vec<u64> {
        merged(self.in_shares(boards, |share| {
            let next = share.iter().flat_map(|&board| successors(Bitboard(board)));
            let mut next: Vec<_> = next.map(|board| self.shape.canonical(board)).collect();
            next.sort_unstable();
            next
        }))
    }

    fn each(&self, boards: &[u64], value: impl Fn(Bitboard) -> f64 + Sync) -> Vec<f64> {
        self.in_shares(boards, |share| share.iter().map(|&board| value(Bitboard(board))).collect())
            .concat()
    }

    fn in_shares<T: Send>(
        &self,
        boards: &[u64],
        work: impl Fn(&[u64]) -> Vec<T> + Sync,
    ) -> Vec<Vec<T>> {
        let mut shares = boards.chunks(boards.len().div_ceil(self.threads).max(MIN_SHARE));
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let others: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
            let others =
                others.into_iter().map(|thread| thread.join().expect("solving does not panic"));
            [work(own)].into_iter().chain(others).collect()
        })
    }
}

/// The distinct boards of some ascending lists. The stable sort merges runs in linear time.
fn merged(lists: impl IntoIterator<Item = Vec<u64>>) -> Vec<u64> {
    let mut boards: Vec<_> = lists.into_iter().flatten().collect();
    boards.sort();
    boards.dedup();
    boards.shrink_to_fit();
    boards
}
