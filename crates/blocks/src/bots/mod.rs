//! The blocks bots, by name.

mod beam;
mod counts;
mod evaluator;
mod features;
mod line;
mod models;
mod pattern_bot;
mod preferences;
mod search;
mod style;
#[cfg(test)]
mod tests;
mod tree;
pub(crate) mod weights;

use std::sync::Arc;
use std::time::Instant;

use tilewright_core::{
    Analysis, BotInfo, Budget, Choice, Depth, Game, Invalid, Nodes, OnDepth, Playout,
    SearchControl, SearchLimits, SearchResult, SearchStats, Seed, fraction, scramble,
    with_best_instructions,
};

use self::evaluator::{MoveEvaluator, Wanted};
use self::line::{Branch, Line};
pub use self::models::Models;
pub use self::preferences::Preferences;
use self::search::default_nodes;
pub use self::style::Style;
use self::weights::{DELLACHERIE, DT_10, RV_CE, Weights};
use crate::Blocks;
use crate::patterns::{PatternEvaluator, Player};
use crate::position::observation::Observation;
use crate::rules::Rules;

/// A fast-forward ends after this many pieces, so that an interruption is noticed.
const MAX_FAST_FORWARD: u64 = 1_000;

/// A player of blocks. [`tilewright_core::Bot::choose`] finds one by its name.
///
/// ```
/// use tilewright_blocks::{Bot, Budget, Query};
///
/// let position = Query::new("#########./#########.", "I", "").checked()?;
/// let best = Bot::Dellacherie.analyze(&position, Budget::Default).best_move().unwrap();
/// assert_eq!(best.cells.x, 9);
/// # Ok::<(), tilewright_blocks::Invalid>(())
/// ```
#[derive(Clone, Default)]
pub enum Bot {
    /// Any legal move.
    Random,
    /// A beam search on tuned features, for whatever the rules pay.
    #[default]
    Features,
    /// The same search with Dellacherie's weights.
    Dellacherie,
    /// The same search with the DT-10 weights.
    Dt10,
    /// The same search with the Robust-Validation-Cross-Entropy weights.
    RvCe,
    /// `Features`, with one style whatever the rules.
    Styled(Style),
    /// `Features`, with the weights that [`Bot::preferring`] gave it.
    Weighted(Arc<Weights>),
    /// A bred player.
    Patterns(Arc<PatternEvaluator>),
}

impl From<&Player> for Bot {
    fn from(player: &Player) -> Self {
        Self::Patterns(PatternEvaluator::new(player).into())
    }
}

impl Bot {
    /// `Features` with those preferences, for games under those rules.
    pub fn preferring(preferences: &Preferences, rules: &Rules) -> Self {
        Self::Weighted(preferences.weights(rules).into())
    }

    /// Ranks the moves of a position, on this thread.
    pub fn analyze(&self, game: &Blocks, budget: Budget) -> Analysis<Blocks> {
        self.search(game, budget, &SearchLimits::until(budget.deadline(Instant::now())))
    }

    /// The same, but `control` may stop or pause it.
    ///
    /// Only `control` enforces a [`Budget::Time`], so give it the deadline, as
    /// `SearchLimits::until(budget.deadline(Instant::now()))` does.
    pub fn search(
        &self,
        game: &Blocks,
        budget: Budget,
        control: &dyn SearchControl,
    ) -> Analysis<Blocks> {
        self.search_by_depths(game, budget, control, None)
    }

    /// The same, and shows `on_depth` each depth as it is finished.
    pub fn search_by_depths(
        &self,
        game: &Blocks,
        budget: Budget,
        control: &dyn SearchControl,
        on_depth: OnDepth<Vec<Choice<Blocks>>>,
    ) -> Analysis<Blocks> {
        if game.is_over() {
            return Analysis {
                choices: Vec::new(),
                depth: 1,
                complete: true,
                stats: SearchStats::default(),
            };
        }
        self.rank(&game.observation, budget, control, on_depth)
    }

    pub(crate) fn named(
        name: Option<&str>,
        rules: &Rules,
        models: &Models,
    ) -> Result<Self, Invalid> {
        match name.unwrap_or("auto") {
            "random" => Ok(Self::Random),
            "auto" if let Some(champion) = Models::unbeaten_champion(rules) => {
                Ok(Self::Patterns(champion))
            }
            "features" | "auto" => Ok(Self::Features),
            "dellacherie" => Ok(Self::Dellacherie),
            "dt10" => Ok(Self::Dt10),
            "rvce" => Ok(Self::RvCe),
            "patterns" => Ok(Self::Patterns(models.player_for(rules))),
            name => Err(BotInfo::unknown(name, <Self as tilewright_core::Bot<Blocks>>::CATALOGUE)),
        }
    }

    /// Nothing for a bot that does not go by features.
    fn weighing(&self, rules: &Rules) -> Option<Weighing<'_>> {
        let fixed = |weights| Weighing { weights, adapts: false };
        let styled =
            |style: Style| Weighing::adapting(style.weights(rules.set.previews.get() as usize));
        match self {
            Self::Random | Self::Patterns(_) => None,
            Self::Features => Some(styled(Style::paid_by(rules))),
            Self::Styled(style) => Some(styled(*style)),
            Self::Weighted(weights) => Some(Weighing::adapting(weights)),
            Self::Dellacherie => Some(fixed(&DELLACHERIE)),
            Self::Dt10 => Some(fixed(&DT_10)),
            Self::RvCe => Some(fixed(&RV_CE)),
        }
    }

    /// What [`Budget::Default`] comes to in a game under those rules.
    pub(crate) fn default_nodes(&self, rules: &Rules) -> Nodes {
        let plays_for_score =
            self.weighing(rules).is_some_and(|own| own.weights.for_score.is_some());
        default_nodes(rules.set.previews.get() > 0, plays_for_score)
    }

    pub(crate) fn rank(
        &self,
        observation: &Observation,
        budget: Budget,
        control: &dyn SearchControl,
        on_depth: OnDepth<Vec<Choice<Blocks>>>,
    ) -> Analysis<Blocks> {
        match (self, self.weighing(&observation.rules)) {
            (_, Some(weighing)) => rank_by(weighing, observation, budget, control, on_depth),
            (Self::Patterns(player), None) => pattern_bot::rank(player, observation, control),
            (_, None) => random_values(observation),
        }
    }
}

/// A bot's weights, and whether it puts them aside near the top of the field or the end of the game.
#[derive(Clone, Copy)]
pub(crate) struct Weighing<'a> {
    weights: &'a Weights,
    adapts: bool,
}

impl<'a> Weighing<'a> {
    pub fn adapting(weights: &'a Weights) -> Self {
        Self { weights, adapts: true }
    }

    fn in_position(self, observation: &Observation) -> &'a Weights {
        if self.adapts { self.weights.or_safer(observation) } else { self.weights }
    }

    fn or_default(self, budget: Budget, observation: &Observation) -> Budget {
        let has_queue = !observation.hand.queue.is_empty();
        match budget {
            Budget::Default => {
                Budget::Nodes(default_nodes(has_queue, self.weights.for_score.is_some()))
            }
            given => given,
        }
    }
}

const fn published(name: &'static str, description: &'static str) -> BotInfo {
    BotInfo { name, description, needs: "nothing", unit: "features", values: FEATURE_VALUES }
}

const FEATURE_VALUES: &str =
    "a weighted sum, which compares only within one answer; a lost game is -1000000";

impl tilewright_core::Bot<Blocks> for Bot {
    const CATALOGUE: &'static [BotInfo] = &[
        BotInfo {
            name: "random",
            description: "Any legal move. The draw depends on the position alone, so answers repeat.",
            needs: "nothing; it takes a budget and spends none",
            unit: "lot",
            values: "a draw between 0 and 1, with no meaning",
        },
        BotInfo {
            name: "features",
            description: "A tuned sum of the field's features, with a beam search through previews and hold. \
                          It plays for whatever the rules pay: attack, spins, large clears or survival.",
            needs: "nothing",
            unit: "features",
            values: FEATURE_VALUES,
        },
        published("dellacherie", "The same search with Dellacherie's weights."),
        published(
            "dt10",
            "The same search with Gabillon, Ghavamzadeh and Scherrer's DT-10 weights.",
        ),
        published(
            "rvce",
            "The same search with GameAI-NJUPT's Robust-Validation-Cross-Entropy weights.",
        ),
        BotInfo {
            name: "patterns",
            description: "A bred player that knows no rule. It counts patterns in the field that each move leaves.",
            needs: "a `model` from `evolve`, or it is the champion of a preset; it takes a budget and spends none",
            unit: "patterns",
            values: "how much the weighted count of its patterns rises, plus the weighted height of the move",
        },
        BotInfo::AUTO,
    ];

    fn choose(name: Option<&str>, game: &Blocks, models: &Models) -> Result<Self, Invalid> {
        Self::named(name, game.rules(), models)
    }

    fn info(&self) -> &'static BotInfo {
        &Self::CATALOGUE[match self {
            Self::Random => 0,
            Self::Features | Self::Styled(_) | Self::Weighted(_) => 1,
            Self::Dellacherie => 2,
            Self::Dt10 => 3,
            Self::RvCe => 4,
            Self::Patterns(_) => 5,
        }]
    }

    fn analyze(
        &self,
        game: &Blocks,
        budget: Budget,
        control: &dyn SearchControl,
    ) -> Analysis<Blocks> {
        self.search(game, budget, control)
    }

    fn fast_forward(&self, game: &mut Playout<Blocks>, seed: Seed, budget: Budget, max_moves: u64) {
        if let Some(weighing) = self.weighing(game.end.rules()) {
            fast_forward_by(weighing, game, seed, budget, max_moves);
        } else if let Self::Patterns(player) = self {
            pattern_bot::fast_forward(
                player,
                game,
                seed,
                max_moves.min(game.moves + MAX_FAST_FORWARD),
            );
        }
    }
}

pub(crate) fn rank_by(
    weighing: Weighing,
    observation: &Observation,
    budget: Budget,
    control: &dyn SearchControl,
    on_depth: OnDepth<Vec<Choice<Blocks>>>,
) -> Analysis<Blocks> {
    let choice = |(branch, value): (Branch, f32)| Choice {
        action: observation.to_move(branch.placement, branch.use_hold),
        value: value.into(),
    };
    let ranked = |moves: Vec<_>| best_first(moves.into_iter().map(choice).collect());
    let on_depth = on_depth.map(|show| move |found: SearchResult<_>| show(found.map(ranked)));
    let on_depth = on_depth.as_ref().map(|show| show as _);
    let (weights, budget) =
        (weighing.in_position(observation), weighing.or_default(budget, observation));
    search::search(observation, weights, budget, control, on_depth).map(ranked).into()
}

/// Ties keep their order: no hold first, then by facing, column and row.
fn best_first(mut choices: Vec<Choice<Blocks>>) -> Vec<Choice<Blocks>> {
    choices.sort_by(|a, b| b.value.total_cmp(&a.value));
    choices
}

fn random_values(observation: &Observation) -> Analysis<Blocks> {
    let Observation { field, hand, .. } = observation;
    let (mut key, mut choices) = (field.key() ^ u64::from(hand.piece), Vec::new());
    for use_hold in [false, true] {
        for placement in observation.placements(use_hold) {
            key = scramble(key.wrapping_add(1));
            let action = observation.to_move(placement, use_hold);
            choices.push(Choice { action, value: fraction(key) });
        }
    }
    let stats = SearchStats { nodes: choices.len() as u64, expanded: 1 };
    Analysis { choices: best_first(choices), depth: 1, complete: true, stats }
}

/// At depth 1, ranking every move and checking the best one take longer than finding it.
pub(crate) fn fast_forward_by(
    weighing: Weighing,
    game: &mut Playout<Blocks>,
    seed: Seed,
    budget: Budget,
    max_moves: u64,
) {
    let shallowest = [Budget::Depth(Depth::of::<1>()), Budget::Nodes(Nodes::of::<1>())];
    if !shallowest.contains(&weighing.or_default(budget, &game.end.observation)) {
        return;
    }
    let (mut evaluator, mut rng) = (MoveEvaluator::new(weighing.weights), seed.for_start());
    let last_move = max_moves.min(game.moves + MAX_FAST_FORWARD);
    while game.moves < last_move && !game.end.is_over() {
        let observation = &game.end.observation;
        evaluator.weights = weighing.in_position(observation);
        let from = (&Line::start(observation), Some(observation.hand.piece));
        let (top, branches) = evaluator.branches(observation, from, Wanted::Best, &mut game.stats);
        let best =
            branches.iter().find(|branch| branch.value == top).expect("a live game has a move");
        with_best_instructions(
            #[inline(always)]
            || game.end.play_unchecked(best.placement, best.use_hold, &mut rng),
        );
        game.moves += 1;
    }
}
