//! The 2048 bots, by name.

pub(crate) mod built_in;
mod empties;
mod heuristic;
mod models;
mod snake;

use std::sync::Arc;
use std::time::Instant;

pub use heuristic::Heuristic;
#[cfg(feature = "tune")]
pub use heuristic::Weights;
pub use models::Models;
pub use snake::Snake;

use super::exact::{self, Solution};
use super::five_by_five::FiveByFive;
use super::learning::{self, Network, fast_forward};
use super::search::{Grid, MoveValues, Request, first_ply, search, search_grid};
use super::shape::Shape;
use super::{Board, Direction, Twenty48};
use tilewright_core::{
    Analysis, BotInfo, Budget, Choice, Depth, Invalid, Playout, SearchControl, SearchLimits,
    SearchResult, Seed, fraction, scramble,
};

/// Mirror images add the same terms in another order, so equal values can differ by rounding.
const TIE_TOLERANCE: f64 = 1e-13;

/// A player of 2048. [`tilewright_core::Bot::choose`] finds one by its name.
///
/// ```
/// use tilewright_2048::{Bot, Budget, Direction};
///
/// let analysis = Bot::Heuristic.analyze(&"2,4/0,0".parse()?, Budget::Default);
/// assert_eq!(analysis.best_move(), Some(Direction::Down));
/// # Ok::<(), tilewright_2048::Invalid>(())
/// ```
#[derive(Clone, Default)]
pub enum Bot {
    /// The strongest of the built-in bots for each position.
    #[default]
    Auto,
    /// Any legal move.
    Random,
    /// Keeps cells empty, looking a few slides ahead.
    Empties,
    /// Expectimax on the chain of tiles that winds down from the top left.
    Snake,
    /// Expectimax on a tuned sum over rows and columns.
    Heuristic,
    /// Expectimax on an n-tuple network. It panics on another size of board than its network's.
    Learned(Arc<Network>),
    /// With no solution on a board that is solved on demand.
    Exact(Option<Arc<Solution>>),
}

impl Bot {
    /// Ranks the moves of a board under the standard odds, on this thread. The first call also
    /// builds the bot's tables.
    pub fn analyze(&self, board: &Board, budget: Budget) -> Analysis<Twenty48> {
        let game = Twenty48::from(*board);
        // Chosen before the clock starts, since unpacking the network takes longer than most budgets.
        let bot = self.resolved(&game);
        let limits = SearchLimits::until(budget.deadline(Instant::now()));
        bot.search(&game, budget, &limits)
    }

    /// Ranks the moves of a game under its own rules. `control` may lend threads.
    ///
    /// Only `control` enforces a [`Budget::Time`], so give it the deadline, as
    /// `SearchLimits::until(budget.deadline(Instant::now()))` does.
    pub fn search(
        &self,
        game: &Twenty48,
        budget: Budget,
        control: &dyn SearchControl,
    ) -> Analysis<Twenty48> {
        let request = Request::new(game.rules().four_probability, budget, control);
        self.value_moves(game, request).map(ranked).into()
    }

    pub(crate) fn value_moves(
        &self,
        game: &Twenty48,
        request: Request,
    ) -> SearchResult<MoveValues> {
        let (board, control) = (game.board(), request.control);
        match self {
            Self::Auto => self.resolved(game).value_moves(game, request),
            Self::Random => random_values(board, control),
            Self::Empties => empties::search(board, request),
            Self::Snake => search(board, &Snake, request),
            Self::Heuristic => match FiveByFive::of(board) {
                Some(grid) => search_grid(&grid, Heuristic::tuned(), request),
                None => search(board, Heuristic::tuned(), request),
            },
            Self::Learned(network) => learning::value_moves(network, board, request),
            Self::Exact(Some(solution)) => exact::value_moves(solution, board, control),
            Self::Exact(None) => exact::value_moves_on_demand(game.rules(), board, control),
        }
    }

    /// What `auto` would choose, if this bot has only an abridged solution that lacks the position.
    pub fn substitute(&self, position: &Twenty48) -> Option<Self> {
        let lacks =
            |solution: &Solution| solution.is_abridged() && !solution.covers(position.board());
        matches!(self, Self::Exact(Some(solution)) if lacks(solution))
            .then(|| Self::Auto.resolved(position))
    }

    /// The bot that plays a position for this one, which is never `Auto`.
    pub(crate) fn resolved(&self, position: &Twenty48) -> Self {
        match self {
            Self::Auto => Self::strongest(position, &Models::default()),
            _ => self.clone(),
        }
    }

    fn strongest(position: &Twenty48, models: &Models) -> Self {
        let cells = position.board().exponents().len();
        let solution =
            (cells <= exact::MAX_CELLS).then(|| models.solution(position).ok()).flatten();
        // On more than six cells, playing a board out can take the whole time limit.
        let is_quick = |solution: &Option<Arc<Solution>>| {
            cells <= exact::CELLS_ON_DEMAND
                || solution.as_ref().is_some_and(|solution| solution.covers(position.board()))
        };
        match solution.filter(is_quick) {
            Some(solution) => Self::Exact(solution),
            None => models.network(position).map_or(Self::Heuristic, Self::Learned),
        }
    }
}

impl tilewright_core::Bot<Twenty48> for Bot {
    const CATALOGUE: &'static [BotInfo] = &[
        BotInfo {
            name: "random",
            description: "Any legal move. The draw depends on the board alone, so answers repeat.",
            needs: "nothing; it takes a budget and spends none",
            unit: "lot",
            values: "a draw between 0 and 1, with no meaning",
        },
        BotInfo {
            name: "empties",
            description: "Looks `depth` slides ahead (default 2), with no spawns between them.",
            needs: "nothing",
            unit: "empty_cells",
            values: "the most empty cells seen after any of those slides",
        },
        BotInfo {
            name: "snake",
            description: "Expectimax on the chain of tiles that winds down from the top left.",
            needs: "nothing",
            unit: "snake",
            values: "the expected sum of that chain; a lost game counts as 0",
        },
        BotInfo {
            name: "heuristic",
            description: "Expectimax on a tuned sum over rows and columns: monotonicity, \
                          empty cells, merges, smoothness and tile mass.",
            needs: "nothing; it is fastest on 4×4",
            unit: "heuristic",
            values: "between 0, a lost game, and 1; they compare only within one answer",
        },
        BotInfo {
            name: "learned",
            description: "Expectimax on an n-tuple network that was trained by self-play.",
            needs: "a board from 2×4 or 3×3 up to 4×4, whose models are built in, or a model loaded with --model",
            unit: "survival",
            values: "the chance of surviving the next few hundred moves or, in the book, of \
                     making the next large tile; 0 is a lost game",
        },
        BotInfo {
            name: "exact",
            description: "Perfect play, from a solution. It takes a budget and needs none.",
            needs: "a board of up to 9 cells; past 6, other odds of a 4 than 0.1 need a solution \
                    loaded with --model",
            unit: "expected_score",
            values: "the expected further score, the move's own gain included",
        },
        BotInfo::AUTO,
    ];

    fn prepare(_: &Models) {
        Heuristic::tuned();
        exact::prepare();
        built_in::prepare();
    }

    fn is_prepared_for(position: &Twenty48) -> bool {
        let shape = Shape::new(position.rules().rows, position.rules().cols);
        shape.is_none_or(|shape| shape == Shape::STANDARD || !built_in::is_packed(shape))
    }

    fn choose(name: Option<&str>, position: &Twenty48, models: &Models) -> Result<Self, Invalid> {
        match name.unwrap_or("auto") {
            "random" => Ok(Self::Random),
            "empties" => Ok(Self::Empties),
            "snake" => Ok(Self::Snake),
            "heuristic" => Ok(Self::Heuristic),
            "learned" => models.network(position).map(Self::Learned),
            "exact" => models.solution(position).map(Self::Exact),
            "auto" => Ok(Self::strongest(position, models)),
            name => Err(BotInfo::unknown(name, Self::CATALOGUE)),
        }
    }

    fn info(&self) -> &'static BotInfo {
        &Self::CATALOGUE[match self {
            Self::Random => 0,
            Self::Empties => 1,
            Self::Snake => 2,
            Self::Heuristic => 3,
            Self::Learned(_) => 4,
            Self::Exact(_) => 5,
            Self::Auto => 6,
        }]
    }

    fn unused_model(&self) -> Option<&'static str> {
        match self {
            Self::Exact(solution) if solution.as_ref().is_none_or(built_in::has_solution) => {
                Some("solves another size or four_probability")
            }
            Self::Learned(network) if built_in::has_network(network) => Some("plays another size"),
            _ => None,
        }
    }

    fn analyze(
        &self,
        game: &Twenty48,
        budget: Budget,
        control: &dyn SearchControl,
    ) -> Analysis<Twenty48> {
        self.search(game, budget, control)
    }

    fn fast_forward(
        &self,
        game: &mut Playout<Twenty48>,
        seed: Seed,
        budget: Budget,
        max_moves: u64,
    ) {
        if let Self::Learned(network) = self
            && budget == Budget::Depth(Depth::of::<1>())
        {
            fast_forward(network, game, seed, max_moves);
        }
    }
}

fn random_values(board: &Board, control: &dyn SearchControl) -> SearchResult<MoveValues> {
    let key = board.key();
    let draw = |after: &Board| fraction(scramble(key ^ after.key()));
    let (limiter, result) = first_ply(board, board.nodes_per_ms(), control, draw);
    SearchResult { result, depth: 1, complete: true, stats: limiter.stats }
}

/// The legal moves, best first. Ties go up, right, down, left.
pub fn ranked(values: MoveValues) -> Vec<Choice<Twenty48>> {
    let mut choices: Vec<Choice<Twenty48>> = Vec::with_capacity(4);
    for (action, value) in Direction::ALL.into_iter().zip(values) {
        let Some(value) = value else { continue };
        let mut earlier = choices.iter().map(|choice| choice.value);
        let value =
            earlier.find(|other| (other - value).abs() <= TIE_TOLERANCE * value).unwrap_or(value);
        let place = choices.partition_point(|choice| choice.value >= value);
        choices.insert(place, Choice { action, value });
    }
    choices
}

/// The inverse of [`ranked`].
pub fn values_of(analysis: &Analysis<Twenty48>) -> MoveValues {
    Direction::ALL.map(|way| Some(analysis.choices.iter().find(|own| own.action == way)?.value))
}
