//! What a game is, and what a bot for it is.

use std::fmt::{self, Debug};
use std::io::Read;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    BotInfo, Budget, GameRng, Invalid, Models, Replay, SearchControl, SearchResult, SearchStats,
    Seed,
};

/// A position in a game for one player against chance. A value of this type is always legal.
///
/// This crate's `examples/dice.rs` implements it for a small game. Code over the trait plays any game:
///
/// ```
/// use tilewright_core::{Game, Seed};
///
/// fn score_after<G: Game>(moves: &[G::Move], seed: Seed) -> Result<u64, Box<dyn std::error::Error>> {
///     let mut game = G::start(G::Setup::default(), &mut seed.for_start())?;
///     for (move_count, &action) in (0..).zip(moves) {
///         game.play(action, &mut seed.for_move(move_count))?;
///     }
///     Ok(game.score())
/// }
/// ```
pub trait Game: Clone + Send + Sync + 'static {
    /// The game's name in replays, routes and commands.
    const NAME: &'static str;

    /// The unchecked choices that start a game. The default is the standard game.
    type Setup: Clone + Default + Send + Sync + 'static;
    /// The rules in full, as a replay holds them.
    type Rules: Serialize + DeserializeOwned;
    /// A first position, as a replay holds it.
    type Start: Serialize + DeserializeOwned;
    /// What a player chooses.
    type Move: Serialize + Copy + PartialEq + Debug + Send + Sync + 'static;
    /// A move with the outcome of chance that followed it.
    type Step: Serialize + DeserializeOwned + Copy + PartialEq + Debug + Send + Sync + 'static;
    /// The game's bots.
    type Bot: Bot<Self>;
    /// The files that its bots can play by.
    type Models: Models;

    /// Starts a game.
    fn start(setup: Self::Setup, rng: &mut GameRng) -> Result<Self, Invalid>;
    /// Checks the first position of a replay.
    fn from_opening(opening: Opening<Self>) -> Result<Self, Invalid>;
    /// A reader for another program's form of replay, if the file's first bytes are of one.
    fn replay_reader(_head: &[u8]) -> Option<ReplayReader<Self>> {
        None
    }
    /// The inverse of [`Game::from_opening`], for a position with no moves behind it.
    fn opening(&self) -> Opening<Self>;

    /// Makes a move and draws what follows it. An illegal move changes nothing.
    fn play(&mut self, action: Self::Move, rng: &mut GameRng) -> Result<Self::Step, Illegal>;
    /// Makes a recorded step. An impossible step changes nothing.
    fn apply(&mut self, step: Self::Step) -> Result<(), Illegal>;
    /// The step with which `action` meets the chance that `step` met, if they are the same move.
    fn step_for_same_move(step: Self::Step, action: Self::Move) -> Option<Self::Step>;

    /// The points so far. No move lowers it.
    fn score(&self) -> u64;
    /// Whether no move can be made.
    fn is_over(&self) -> bool;
}

/// Reads a whole file as a replay of up to so many moves.
pub type ReplayReader<G> = fn(&mut dyn Read, u64) -> Result<Replay<G>, Invalid>;

/// The rules and first position of a game.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Opening<G: Game> {
    /// The rules in full.
    pub rules: G::Rules,
    /// The first position.
    pub start: G::Start,
}

/// Why a move or a step cannot be made.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);

/// A player of `G`. Its analysis rests on a position, and never on the game's generator.
///
/// This crate's `examples/dice.rs` has a small bot that searches. Code over the trait asks any bot:
///
/// ```
/// use std::time::Instant;
/// use tilewright_core::{Bot, Budget, Game, Invalid, SearchLimits};
///
/// fn advice<G: Game>(position: &G, budget: Budget) -> Result<Option<G::Move>, Invalid> {
///     let bot = G::Bot::choose(None, position, &G::Models::default())?;
///     let limits = SearchLimits::until(budget.deadline(Instant::now()));
///     Ok(bot.analyze(position, budget, &limits).best_move())
/// }
/// ```
pub trait Bot<G: Game>: Clone + Send + Sync + 'static {
    /// Every bot of the game, ending with [`BotInfo::AUTO`].
    const CATALOGUE: &'static [BotInfo];

    /// Builds the tables that would otherwise make the first search late.
    fn prepare(_models: &G::Models) {}
    /// False if [`Self::choose`] may have slow work to do first, which `prepare` left until needed.
    fn is_prepared_for(_position: &G) -> bool {
        true
    }
    /// The bot of that name. `auto`, or no name, is the strongest for the position's rules.
    fn choose(name: Option<&str>, position: &G, models: &G::Models) -> Result<Self, Invalid>;
    /// Its entry in the catalogue.
    fn info(&self) -> &'static BotInfo;
    /// What a file for this bot must have been, if it was chosen with one and yet does not use it.
    fn unused_model(&self) -> Option<&'static str> {
        None
    }
    /// Ranks every legal move. Depth 1 is always finished, whatever the control says.
    ///
    /// Only `control` enforces a [`Budget::Time`], so give it the deadline, as
    /// `SearchLimits::until(budget.deadline(Instant::now()))` does.
    fn analyze(&self, position: &G, budget: Budget, control: &dyn SearchControl) -> Analysis<G>;
    /// Makes some of the moves that its analysis would lead to, if it has a quicker way, up to
    /// `max_moves` in all. It must take no more than milliseconds.
    fn fast_forward(&self, _game: &mut Playout<G>, _seed: Seed, _budget: Budget, _max_moves: u64) {}
}

/// The result of a search.
pub struct Analysis<G: Game> {
    /// Every legal move, best first.
    pub choices: Vec<Choice<G>>,
    /// The deepest finished depth.
    pub depth: u8,
    /// False if the search was stopped before its own budget was spent.
    pub complete: bool,
    /// The work done, over all depths.
    pub stats: SearchStats,
}

impl<G: Game> Analysis<G> {
    /// Nothing if the game is over.
    pub fn best_move(&self) -> Option<G::Move> {
        self.choices.first().map(|choice| choice.action)
    }
}

impl<G: Game> From<SearchResult<Vec<Choice<G>>>> for Analysis<G> {
    fn from(SearchResult { result, depth, complete, stats }: SearchResult<Vec<Choice<G>>>) -> Self {
        Self { choices: result, depth, complete, stats }
    }
}

// Deriving it would ask the position to be `Debug` too.
impl<G: Game> Debug for Analysis<G> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Analysis")
            .field("choices", &self.choices)
            .field("depth", &self.depth)
            .field("complete", &self.complete)
            .field("stats", &self.stats)
            .finish()
    }
}

/// A legal move and what a bot thinks of it.
#[derive(Clone)]
pub struct Choice<G: Game> {
    /// The move.
    pub action: G::Move,
    /// Higher is better. The bot's [`BotInfo`] gives the unit.
    pub value: f64,
}

impl<G: Game> Debug for Choice<G> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Choice")
            .field("action", &self.action)
            .field("value", &self.value)
            .finish()
    }
}

/// A game that a bot has played to its end, or to the move limit.
pub struct Playout<G: Game> {
    /// The position that it has come to.
    pub end: G,
    /// How many were made.
    pub moves: u64,
    /// The work of all its searches.
    pub stats: SearchStats,
}
