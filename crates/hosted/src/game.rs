//! What the server needs of a game, beyond its rules.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tilewright_core::{
    Analysis, Budget, Game, GameRng, Invalid, ModelHash, SearchControl, Storable, Unresolved,
};
use utoipa::ToSchema;

/// A value that clients receive.
pub trait Output: Serialize + ToSchema + Send + Sync + 'static {}
impl<T: Serialize + ToSchema + Send + Sync + 'static> Output for T {}

/// A value that clients send.
pub trait Input: DeserializeOwned + ToSchema + Send + Sync + 'static {}
impl<T: DeserializeOwned + ToSchema + Send + Sync + 'static> Input for T {}

pub struct Question<'a, G: HostedGame> {
    pub bot: &'a G::Bot,
    pub budget: Budget,
    pub goal: G::Goal,
}

/// An analysis, with all that clients are told of its moves.
pub struct Ranking<G: HostedGame> {
    pub analysis: Analysis<G>,
    pub subject: G::Subject,
    pub moves: Vec<G::RankedMove>,
}

/// Storage, streams and routes are written once over this trait.
pub trait HostedGame:
    Game<Setup: Input, Rules: Output, Start: Output, Move: Output, Step: Output> + Storable
{
    /// The game's name as an identifier, which starts the names of its schemas.
    const TYPE_NAME: &'static str;
    /// Whether any request needs assist. If so, a state says whether its game has had any.
    const HAS_ASSIST: bool = false;
    /// How many draws more than another a game can have had, with the same seed and count of moves.
    const EXTRA_DRAWS: u64 = 0;

    /// The unchecked fields that describe a position to a bot.
    type Query: Input;
    /// The fields of a query that say what to find.
    type Goal: Input + Copy + Default;
    /// What an answer says of its question, as that was understood.
    type Subject: Output;
    /// A move as a client asks for it, which may leave the choice to assist.
    type Request: Input + Copy;
    /// The game's own part of the state that clients see.
    type View: Output;
    /// A position alone, in the fields of a query, without the rules.
    type Snapshot: Output;
    /// A move with its value, as an answer lists it.
    type RankedMove: Output;
    /// The best move, as an answer names it.
    type Best: Output;

    /// Starts a game, and names its leaderboard if the start is a standard one.
    fn create(setup: Self::Setup, rng: &mut GameRng) -> Result<(Self, Option<String>), Invalid>;
    fn from_query(query: Self::Query) -> Result<Self, Invalid>;

    /// Whether [`Self::move_for`] takes a search.
    fn needs_assist(_request: Self::Request) -> bool {
        false
    }
    /// The uploaded model that the game's assist plays by, which [`Self::move_for`] must be given.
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
    /// Whether a request is the one that made a step.
    fn is_retry(request: Self::Request, step: Self::Step) -> bool;

    fn view(&self) -> Self::View;
    fn snapshot(&self) -> Self::Snapshot;
    /// The moves to name when one is refused, if they are few enough to list.
    fn listed_moves(&self) -> Option<Vec<Self::Move>>;
    /// Asks a bot about this position. `on_depth` is shown each depth as it is finished.
    fn rank(
        &self,
        question: Question<Self>,
        control: &dyn SearchControl,
        on_depth: Option<&dyn Fn(Ranking<Self>)>,
    ) -> Ranking<Self>;
    fn best_move(best: &Self::RankedMove) -> Self::Best;
}
