//! A whole game's review.

use serde::{Serialize, Serializer};
use serde_json::Value;
use tilewright_core::{Bot, Budget, BudgetFields, Sample, Timeline};

use super::judgement::{MoveReview, Turn, turns};
use super::reviewable::Reviewable;

/// The share of a game's choices whose stake is no higher than its scale.
const SCALE_QUANTILE: f64 = 0.75;
/// Accuracy is what is left after so many moves of the game's mean loss.
const ACCURACY_MOVES: i32 = 100;

/// A game's moves as a bot grades them.
///
/// Its JSON has each move's position, which is worked out as it is written and never kept.
///
/// ```
/// use tilewright_2048::{Board, Bot, Budget, Direction, Seed, Twenty48};
/// use tilewright_core::{SearchLimits, Timeline};
/// use tilewright_lab::review::{MoveReview, Review, turns};
///
/// let board: Board = "8,4/2,0".parse()?;
/// let mut game = Timeline::new(Twenty48::from(board), Seed::from(1));
/// game.play(Direction::Down)?;
///
/// let judge = (&Bot::Exact(None), Budget::Default);
/// let judged = turns(&game).map_while(|turn| MoveReview::new(&turn, judge, &SearchLimits::default()));
/// let judged = judged.collect();
/// assert_eq!(Review::new(game, judge, 1, judged).summary.blunders, [1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Review<G: Reviewable> {
    /// The one that judged.
    pub bot: &'static str,
    unit: &'static str,
    budget: BudgetFields,
    /// The figures of the whole game.
    #[serde(flatten)]
    pub summary: Summary,
    /// The first move that has yet to be judged, if the review was stopped.
    pub next_move: Option<u64>,
    /// After the last move that was judged.
    end: Standing,
    moves: Moves<G>,
}

impl<G: Reviewable> Review<G> {
    /// `judged` has the moves from `first_move` on, as far as they go.
    pub fn new(
        game: Timeline<G>,
        (bot, budget): (&G::Bot, Budget),
        first_move: u64,
        judged: Vec<MoveReview>,
    ) -> Self {
        let reached = first_move as usize - 1 + judged.len();
        let next =
            (reached < game.move_count() as usize).then(|| turns(&game).nth(reached)).flatten();
        Self {
            bot: bot.info().name,
            unit: bot.info().unit,
            budget: budget.into(),
            summary: Summary::new(first_move, &judged),
            next_move: next.as_ref().map(|turn| turn.number),
            end: Standing::of(next.as_ref().map_or(game.position(), |turn| &turn.before)),
            moves: Moves { game, first_move, judged },
        }
    }

    /// The moves that were judged, in order.
    pub fn moves(&self) -> impl Iterator<Item = (Turn<G>, &MoveReview)> {
        self.moves.each()
    }
}

/// The figures of a whole game.
#[derive(Serialize)]
pub struct Summary {
    /// The percentage of a chance that is left after a hundred moves of the mean loss, over the
    /// moves that had an alternative; null if none had.
    pub accuracy: Option<f64>,
    /// The share of those moves that were the bot's own.
    pub agreement: Option<f64>,
    /// What a careless move costs in a sharp position: the upper quartile of the game's stakes.
    pub scale: f64,
    /// The numbers of the moves that lost a tenth or more, the worst first.
    pub blunders: Vec<u64>,
}

impl Summary {
    fn new(first_move: u64, moves: &[MoveReview]) -> Self {
        let mut stakes: Vec<_> =
            moves.iter().filter_map(|own| own.stake).filter(|&stake| stake > 0.0).collect();
        stakes.sort_by(f64::total_cmp);
        let scale =
            stakes.get((SCALE_QUANTILE * stakes.len() as f64) as usize).map_or(0.0, |stake| *stake);
        let mean = |of: fn(&MoveReview) -> f64| {
            let chosen: Vec<_> = moves.iter().filter(|own| own.stake.is_some()).map(of).collect();
            Sample::of(&chosen).map(|sample| sample.mean)
        };
        let mut blunders: Vec<_> =
            (first_move..).zip(moves).filter(|(_, own)| own.is_blunder()).collect();
        blunders.sort_by(|(_, a), (_, b)| b.outcome.loss.total_cmp(&a.outcome.loss));
        Self {
            accuracy: mean(|own| own.outcome.loss)
                .map(|loss| 100.0 * (1.0 - loss).powi(ACCURACY_MOVES)),
            agreement: mean(|own| f64::from(own.cost == 0.0)),
            scale,
            blunders: blunders.into_iter().map(|(number, _)| number).collect(),
        }
    }
}

#[derive(Serialize)]
struct Standing {
    /// In the fields that `best-move` takes.
    position: Value,
    score: u64,
}

impl Standing {
    fn of(game: &impl Reviewable) -> Self {
        Self { position: game.position(), score: game.score() }
    }
}

struct Moves<G: Reviewable> {
    game: Timeline<G>,
    first_move: u64,
    judged: Vec<MoveReview>,
}

impl<G: Reviewable> Moves<G> {
    fn each(&self) -> impl Iterator<Item = (Turn<G>, &MoveReview)> {
        turns(&self.game).skip(self.first_move as usize - 1).zip(&self.judged)
    }
}

#[derive(Serialize)]
struct ListedMove<'a> {
    number: u64,
    #[serde(flatten)]
    before: Standing,
    #[serde(flatten)]
    judged: &'a MoveReview,
    blunder: bool,
}

impl<G: Reviewable> Serialize for Moves<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.each().map(|(Turn { number, before, .. }, judged)| {
            ListedMove {
                number,
                before: Standing::of(&before),
                judged,
                blunder: judged.is_blunder(),
            }
        }))
    }
}
