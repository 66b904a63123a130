//! 2048 as a hosted game.

use serde::{Deserialize, Serialize};
use tilewright_2048::{
    Board, Direction, Forecast, Models, Query, Rules, Setup, Slide, Spawn, Step, Target, Twenty48,
};
use tilewright_core::{Choice, Game, GameRng, Invalid, SearchControl, Unresolved};
use utoipa::ToSchema;

use super::game::{HostedGame, Question, Ranking};

#[derive(Serialize, ToSchema)]
pub struct View {
    /// Rows of tile values, top first; 0 is empty.
    #[schema(value_type = Vec<Vec<u64>>)]
    pub board: Board,
    pub legal_moves: Vec<Direction>,
    /// Whether the target tile has been reached.
    pub won: bool,
    pub rules: Rules,
    /// Null at creation and after an undo.
    #[schema(required)]
    pub last: Option<LastMove>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Twenty48Position)]
pub struct Snapshot {
    /// Rows of tile values, top first; 0 is empty.
    #[schema(value_type = Vec<Vec<u64>>)]
    board: Board,
}

/// All that a front end needs to animate a move without knowing the rules.
#[derive(Serialize, ToSchema)]
#[schema(as = Twenty48LastMove)]
pub struct LastMove {
    #[serde(rename = "move")]
    pub direction: Direction,
    pub gained: u64,
    pub spawn: Spawn,
    pub slides: Vec<Slide>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
pub struct TileGoal {
    /// The tile that each `chance` is of making: a power of two. The bot plays for one that a request
    /// gives. With none, it is 2048, or twice the largest tile if that is more.
    #[schema(value_type = Option<u64>, minimum = 4)]
    pub target: Option<Target>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Twenty48Choice)]
pub struct RankedMove {
    #[serde(rename = "move")]
    pub action: Direction,
    pub value: f64,
    /// The probability that the default bot goes on from this move to make `target`. It is null
    /// where no honest figure can be given.
    #[schema(required, minimum = 0, maximum = 1)]
    pub chance: Option<f64>,
    /// The points that the move earns.
    pub gained: u64,
    /// The board after the slide and before the spawn.
    #[schema(value_type = Vec<Vec<u64>>)]
    pub board: Board,
}

impl HostedGame for Twenty48 {
    const TYPE_NAME: &'static str = "Twenty48";

    type Query = Query;
    type Goal = TileGoal;
    type Subject = TileGoal;
    type Request = Direction;
    type View = View;
    type Snapshot = Snapshot;
    type RankedMove = RankedMove;
    type Best = Direction;

    /// Games of one size share a leaderboard whatever their target, which changes no score.
    fn create(setup: Setup, rng: &mut GameRng) -> Result<(Self, Option<String>), Invalid> {
        let has_own_board = setup.board.is_some();
        let game = Self::start(setup, rng)?;
        let Rules { rows, cols, four_probability, .. } = *game.rules();
        let is_standard = !has_own_board && four_probability == Rules::STANDARD.four_probability;
        Ok((game, is_standard.then(|| format!("{rows}x{cols}"))))
    }

    fn from_query(query: Query) -> Result<Self, Invalid> {
        query.checked()
    }

    fn move_for(
        &self,
        direction: Direction,
        _: &Models,
        _: &dyn SearchControl,
    ) -> Result<Direction, Unresolved> {
        Ok(direction)
    }

    fn is_retry(direction: Direction, step: Step) -> bool {
        direction == step.direction
    }

    fn view(&self) -> View {
        let last = self.last_move().map(|last| LastMove {
            direction: last.step.direction,
            gained: last.gained,
            spawn: last.step.spawn,
            slides: last.before.slides(last.step.direction),
        });
        let (board, legal_moves) = (*self.board(), self.board().legal_moves().collect());
        View { board, legal_moves, won: self.is_won(), rules: *self.rules(), last }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { board: *self.board() }
    }

    fn listed_moves(&self) -> Option<Vec<Direction>> {
        Some(self.board().legal_moves().collect())
    }

    fn rank(
        &self,
        Question { bot, budget, goal }: Question<Self>,
        control: &dyn SearchControl,
        on_depth: Option<&dyn Fn(Ranking<Self>)>,
    ) -> Ranking<Self> {
        let ranking = |forecast: Forecast| {
            let ranked = |&Choice::<Self> { action, value }| {
                let (board, gained) = self.board().slide(action)?;
                Some(RankedMove { action, value, chance: forecast.chance(action), gained, board })
            };
            let moves = forecast.analysis.choices.iter().filter_map(ranked).collect();
            Ranking {
                analysis: forecast.analysis,
                subject: TileGoal { target: Some(forecast.target) },
                moves,
            }
        };
        let on_depth = on_depth.map(|show| move |forecast| show(ranking(forecast)));
        let on_depth = on_depth.as_ref().map(|show| show as _);
        ranking(bot.forecast(self, goal.target, budget, control, on_depth))
    }

    fn best_move(best: &RankedMove) -> Direction {
        best.action
    }
}
