//! What the games share. Everything here is plain synchronous Rust.

mod analysis;
pub mod as_text;
mod bounded;
mod budget;
#[cfg(feature = "conformance")]
pub mod conformance;
mod control;
mod effort;
mod executor;
mod fields;
mod invalid;
mod json;
mod limiter;
mod log;
mod model_file;
mod models;
mod playout;
mod processor;
mod replay;
mod rng;
mod statistics;
mod text;
mod timeline;
#[cfg(any(test, feature = "tune"))]
mod tuning;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

pub use analysis::{Analysis, Answer, Bot, BotInfo, Choice, SearchReport};
pub use bounded::Bounded;
pub use budget::{Budget, BudgetFields, Depth, Nodes, TimeMs};
pub use control::{Help, OneSearch, Poller, SearchControl, SearchLimits};
pub use effort::{Effort, Progress, Rounds, Seconds};
pub use executor::{Executor, ThreadExecutor};
pub use fields::Fields;
pub use invalid::{Invalid, InvalidKind, quoted};
pub use json::{MAX_VALUES, limit_json_values, limit_values};
pub use limiter::{Deepest, NodeLimiter, SearchStats, Stopped};
pub use log::{Entry, read_log};
pub use model_file::{ModelKind, read_array};
pub use models::{ModelHash, ModelSet, Models};
pub use playout::{Observer, Playout, for_each_seed};
pub use processor::with_best_instructions;
pub use replay::{Opening, Replay, Verdict};
pub use rng::{GameRng, Lot, Seed, fraction, scramble};
pub use statistics::Sample;
pub use text::read_text;
pub use timeline::{ChanceSource, Timeline};
#[cfg(feature = "tune")]
pub use tuning::Plan;

/// A value that clients receive.
pub trait Output: Serialize + ToSchema + Send + Sync + 'static {}
impl<T: Serialize + ToSchema + Send + Sync + 'static> Output for T {}

/// A value that clients send.
pub trait Input: DeserializeOwned + ToSchema + Send + Sync + 'static {}
impl<T: DeserializeOwned + ToSchema + Send + Sync + 'static> Input for T {}

/// A position in a game for one player against chance. A value of this type is always legal.
///
/// Storage, streams and routes are written once over this trait.
pub trait Game: Clone + Send + Sync + 'static {
    /// The game's name in routes, commands, replays and the database.
    const NAME: &'static str;
    /// Starts the names of this game's schemas in the OpenAPI document.
    const TYPE_NAME: &'static str;
    /// Whether any request needs assist. If so, a state says whether its game has had any.
    const HAS_ASSIST: bool = false;

    /// The unchecked fields that create a game.
    type Setup: Input + Default + Clone;
    /// The unchecked fields that describe a position to a bot.
    type Query: Input;
    type Rules: Input + Output;
    /// A first position, as replays and the database hold it.
    type Start: Input + Output;
    /// A move as a client asks for it, which may leave the choice to assist.
    type Request: Input + Copy + PartialEq;
    type Move: Output + Copy + PartialEq + Debug;
    /// A move with the outcome of chance that followed it.
    type Step: Input + Output + Copy + PartialEq + Debug;
    /// The game's own part of the state that clients see.
    type View: Output;
    /// A move with its value, as an answer lists it.
    type Ranked: Output;
    /// The best move, as an answer names it.
    type Best: Output;
    type Bot: Bot<Self>;
    type Models: Models;

    /// Starts a game, and names its leaderboard preset if the start is a standard one.
    fn create(setup: Self::Setup, rng: &mut GameRng) -> Result<(Self, Option<String>), Invalid>;
    fn from_query(query: Self::Query) -> Result<Self, Invalid>;
    fn from_opening(opening: Opening<Self>) -> Result<Self, Invalid>;
    /// The inverse of [`Game::from_opening`], for a position with no moves behind it.
    fn opening(&self) -> Opening<Self>;

    /// Whether [`Game::move_for`] takes a search.
    fn needs_assist(_request: Self::Request) -> bool {
        false
    }
    /// The uploaded model that the game's assist plays by, which [`Game::move_for`] must be given.
    fn assist_model(&self) -> Option<ModelHash> {
        None
    }
    /// The move that a request means in a live game. It has yet to be checked.
    fn move_for(
        &self,
        request: Self::Request,
        models: &Self::Models,
        control: &dyn SearchControl,
    ) -> Result<Self::Move, Unresolved>;
    /// The request that made a step, by which a retry is known.
    fn request_of(step: Self::Step) -> Self::Request;

    /// Makes a move and draws what follows it. An illegal move changes nothing.
    fn play(&mut self, action: Self::Move, rng: &mut GameRng) -> Result<Self::Step, Illegal>;
    /// Makes a recorded step. An impossible step changes nothing.
    fn apply(&mut self, step: Self::Step) -> Result<(), Illegal>;
    /// The step with which `action` meets the chance that `step` met, if they are the same move.
    fn again(step: Self::Step, action: Self::Move) -> Option<Self::Step>;
    /// Called after an undo, when there is no move for a front end to animate.
    fn forget_last_move(&mut self);

    fn score(&self) -> u64;
    fn is_over(&self) -> bool;
    fn view(&self) -> Self::View;
    /// The moves to name when one is refused, if they are few enough to list.
    fn listed_moves(&self) -> Option<Vec<Self::Move>>;
    /// Some of this position's legal moves, with all that clients are told of them.
    fn describe(&self, choices: &[Choice<Self>], control: &dyn SearchControl) -> Vec<Self::Ranked>;
    fn headline(best: &Self::Ranked) -> Self::Best;

    /// The heap that each copy of this position holds.
    fn heap_bytes(&self) -> usize;
    /// The heap that all the positions of this game share, and no other game is sure to.
    fn shared_bytes(&self) -> usize {
        0
    }

    /// Appends a step's stored form, whose first byte must be below [`log::FIRST_MARKER`].
    fn pack(step: Self::Step, bytes: &mut Vec<u8>);
    /// The step at the front of `bytes`, and the bytes after it.
    fn unpack(bytes: &[u8]) -> Option<(Self::Step, &[u8])>;
}

/// Why a move or a step cannot be made.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);

/// Why assist gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Unresolved {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A search that was cut short might not choose what was shown.
    #[error("assist did not finish within the server's time limit")]
    OutOfTime,
}
