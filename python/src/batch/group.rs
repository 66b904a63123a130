//! What a batch needs of each game.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tilewright_core::{Budget, Game, Invalid, SearchControl};
use tilewright_hosted::Fields;

use crate::listed::ListedGame;
use crate::threads::ThreadCount;

/// The shapes of one game's part of each array.
#[derive(Clone, Serialize)]
pub struct Layout {
    /// The rows and columns of a board or a field.
    pub cells: [usize; 2],
    /// What an action is an index into.
    pub actions: Vec<usize>,
    /// How many numbers describe the rest of a position.
    pub features: usize,
    /// The names of the pieces, if the game has any.
    pub pieces: Vec<String>,
}

impl Layout {
    pub fn cell_count(&self) -> usize {
        self.cells.iter().product()
    }

    pub fn action_count(&self) -> usize {
        self.actions.iter().product()
    }
}

/// Some games' part of the arrays that show positions. NumPy's booleans are bytes here.
pub struct Observations<'a> {
    pub cells: &'a mut [u8],
    pub features: &'a mut [i64],
    pub mask: &'a mut [u8],
    pub over: &'a mut [u8],
}

impl<'a> Observations<'a> {
    pub fn split_off(&mut self, games: usize, layout: &Layout) -> Self {
        Self {
            cells: split_off(&mut self.cells, games * layout.cell_count()),
            features: split_off(&mut self.features, games * layout.features),
            mask: split_off(&mut self.mask, games * layout.action_count()),
            over: split_off(&mut self.over, games),
        }
    }
}

/// Takes up to so many items from the front.
pub fn split_off<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rest.split_off_mut(..count.min(rest.len())).expect("there are so many")
}

/// An afterstate's action, points, cleared rows and attack.
pub type AfterstateRow = [i64; 4];

/// Where one position's label goes. `chances` is empty unless they are wanted.
pub struct Label<'a> {
    pub values: &'a mut [f64],
    pub chances: &'a mut [f64],
    pub best: &'a mut i64,
}

/// A few games that move together, each in a lane. The last group of a batch may have lanes to
/// spare, so each slice has only the games that there are.
pub trait Group: Clone + Send + Sync + 'static {
    type Game: ListedGame;
    /// How each game of a batch starts.
    type Start: Clone + Send + Sync;
    /// The fields of a label's request that say what to find.
    type Goal: DeserializeOwned + Copy + Sync;

    const LANES: usize;
    /// So that a batch stays within a few gigabytes.
    const MOST_GAMES: usize;
    /// How many games take a few dozen microseconds to step, which is worth another thread's while.
    const GAMES_PER_TASK: usize;

    fn read(fields: Fields) -> Result<(Self::Start, Layout, Option<ThreadCount>), Invalid>;
    /// Its lanes have yet to be started.
    fn new(start: &Self::Start) -> Self;
    fn restart(&mut self, lane: usize, seed: u64, start: &Self::Start);
    /// Starts from a position's cells and features, which are in the order of an observation's.
    fn load(
        &mut self,
        lane: usize,
        seed: u64,
        position: (&[i64], &[i64]),
        start: &Self::Start,
    ) -> Result<(), Invalid>;

    /// An illegal action changes nothing, and nor does any in a lane that is to `skip`.
    fn step(&mut self, actions: &[i64], skip: &[u8], rewards: &mut [f64], moved: &mut [u8]);
    fn observe(&self, out: Observations);

    fn position(&self, lane: usize) -> Self::Game;
    fn seed(&self, lane: usize) -> u64;
    /// The count of moves made, and the score.
    fn progress(&self, lane: usize) -> [u64; 2];
    /// Writes how many legal actions each game has.
    fn count_moves(&self, counts: &mut [i64]);
    /// Each legal move with its action, lowest first.
    fn moves(&self, lane: usize) -> Vec<(usize, <Self::Game as Game>::Move)>;
    /// There must be room for just the legal moves.
    fn afterstates(&self, lane: usize, cells: &mut [u8], rows: &mut [AfterstateRow]);
    /// Fills in the legal actions, and leaves the rest as they are.
    fn label(
        &self,
        lane: usize,
        position: &Self::Game,
        question: (&<Self::Game as Game>::Bot, Budget, Self::Goal),
        control: &dyn SearchControl,
        out: Label,
    );
}
