//! Fits the weights of the chances on 4×4 to the default bot's playouts, and checks them on others.

use tilewright_core::{Budget, Depth, Executor, Game, Playout, SearchLimits, Seed, Stopped};

use super::estimate::Estimator;
pub use super::hazard::{Terms, WEIGHTS};
use crate::bots::{ranked, values_of};
use crate::search::MoveValues;
use crate::{Board, Bot, Direction, Setup, Target, Twenty48};

/// The bots of the weak games, with their depths.
const WEAK_BOTS: [(Bot, u64); 6] = [
    (Bot::Random, 1),
    (Bot::Empties, 2),
    (Bot::Snake, 1),
    (Bot::Snake, 2),
    (Bot::Heuristic, 1),
    (Bot::Heuristic, 2),
];
/// Nearly all of a weak game's doubtful moves are among its last so many.
const LAST_MOVES: usize = 16;
/// Of a strong game's safe positions, this share is sampled. More of the risky ones are.
const LEAST_SHARE: f64 = 0.002;
/// One game in so many is `learned`'s at depth 1, whose late positions take long to play out.
const LONG_GAME_INTERVAL: u64 = 25;
const GAMES_PER_PLAYOUT: usize = 20;
/// A shipped weight counts as this many losses, which steadies those that few trials bear on.
const PRIOR_LOSSES: f64 = 2.0;
const FITTING_ROUNDS: usize = 1_000;

/// A move, and whether the default bot went on from it to make a tile.
#[derive(Clone, Copy)]
pub struct Trial {
    /// Before the move.
    pub board: Board,
    /// Of all the moves, by the default bot.
    pub values: MoveValues,
    /// The move.
    pub direction: Direction,
    /// The tile.
    pub target: Target,
    /// The outcome.
    pub is_made: bool,
}

impl Trial {
    /// As an answer would give it.
    pub fn chance(&self, weights: &Terms) -> f64 {
        let chances = Estimator::new(&self.board, self.target).chances(&self.values, weights);
        chances[self.direction as usize].expect("the move is legal")
    }

    /// Which tenth of the range its chance is in.
    pub fn tenth(&self) -> usize {
        ((10.0 * self.chance(&WEIGHTS)) as usize).min(9)
    }

    /// Leaves out the moves whose chance needs no estimate.
    fn is_doubtful(&self) -> bool {
        let after = self.board.slide(self.direction);
        after.is_some_and(|(after, _)| !self.target.is_on(&after)) && self.chance(&WEIGHTS) > 0.0
    }

    fn played_out(self, seed: Seed) -> Self {
        let (mut game, mut next) = (Twenty48::from(self.board), Some(self.direction));
        let mut rng = seed.for_start();
        while let Some(direction) = next.filter(|_| !self.target.is_on(game.board())) {
            game.play(direction, &mut rng).expect("the move is legal");
            next = Bot::Auto.analyze(game.board(), Budget::Default).best_move();
        }
        Self { is_made: self.target.is_on(game.board()), ..self }
    }
}

/// Each position of a standard game, with the bot's values of its moves.
pub fn game(player: (&Bot, Budget), seed: Seed) -> Vec<(Board, MoveValues)> {
    let start =
        Twenty48::start(Setup::default(), &mut seed.for_start()).expect("it is the default");
    let mut turns = Vec::new();
    let mut note =
        |game: &Twenty48, analysis: &_, _| turns.push((*game.board(), values_of(analysis)));
    Playout::play(start, seed, player, u64::MAX, &SearchLimits::default(), Some(&mut note));
    turns
}

/// Some moves of one of the default bot's games, whose rest is their playout.
pub fn of_strong_game(turns: &[(Board, MoveValues)], seed: Seed) -> Vec<Trial> {
    let mut rng = seed.for_move(u64::MAX - 1);
    let trial = |&(board, values): &(Board, MoveValues)| {
        let best = ranked(values).into_iter().next()?;
        let is_drawn = rng.happens(LEAST_SHARE + (1.0 - best.value).powi(2) / 16.0);
        let next = Target::after(&board);
        let target = Target(next.0 + [0, 0, 1, 2][rng.draw().below(4)]).min(Target(16)).max(next);
        let is_made = target.is_on(&turns.last()?.0);
        Some(Trial { board, values, direction: best.action, target, is_made })
            .filter(|trial| is_drawn && trial.is_doubtful())
    };
    turns.iter().filter_map(trial).collect()
}

/// Moves from one position each of weak games, so many in each tenth of the range, and a playout of each.
pub fn of_weak_games(
    first_seed: u64,
    each_tenth: usize,
    executor: &dyn Executor,
) -> Result<Vec<Trial>, Stopped> {
    let mut tenths = [const { Vec::new() }; 10];
    let games = (first_seed..).take(GAMES_PER_PLAYOUT * each_tenth);
    games.flat_map(moves_of_weak_game).for_each(|trial| tenths[trial.tenth()].push(trial));
    // A tenth that few moves fall in has each played out several times.
    let trials: Vec<_> =
        tenths.iter().flat_map(|own| own.iter().cycle().take(each_tenth)).collect();
    let seed = |place| Seed::from(!(first_seed + place as u64));
    executor.map(trials.len(), |place, _| Ok(trials[place].played_out(seed(place))))
}

fn moves_of_weak_game(number: u64) -> Vec<Trial> {
    let (bot, depth) = match number % LONG_GAME_INTERVAL {
        0 => &(Bot::Auto, 1),
        _ => &WEAK_BOTS[number as usize % WEAK_BOTS.len()],
    };
    let seed = Seed::from(number);
    let turns = game((bot, Depth::new(*depth).map_or(Budget::Default, Budget::Depth)), seed);
    let mut rng = seed.for_move(u64::MAX - 1);
    let reach = if rng.happens(0.8) { LAST_MOVES.min(turns.len()) } else { turns.len() };
    let (board, _) = turns[turns.len() - 1 - rng.draw().below(reach)];
    let (values, target) =
        (values_of(&Bot::Auto.analyze(&board, Budget::Default)), Target::after(&board));
    let trial = |direction| Trial { board, values, direction, target, is_made: false };
    board.legal_moves().map(trial).filter(Trial::is_doubtful).collect()
}

/// The likeliest weights, by expectation-maximisation: each loss is shared among the terms of its
/// hazard. The shipped weights are the prior.
pub fn fit(trials: &[Trial]) -> Terms {
    let terms = |trial: &Trial| {
        Estimator::new(&trial.board, trial.target).terms(trial.direction as usize, &trial.values)
    };
    let (mut exposure, mut losses) = (Terms::default(), Vec::new());
    for trial in trials {
        let (survival, terms) = terms(trial);
        exposure.add(&terms, 1.0);
        losses.extend((!trial.is_made).then_some((survival, terms)));
    }
    let mut weights = WEIGHTS;
    for _ in 0..FITTING_ROUNDS {
        let mut blame = Terms::default();
        for (survival, terms) in &losses {
            blame.add(terms, 1.0 / (1.0 - survival * (-terms.hazard(&weights)).exp()).max(1e-12));
        }
        let evidence = blame.each().zip(exposure.each()).zip(WEIGHTS.each());
        for (weight, ((blame, exposure), prior)) in weights.each_mut().zip(evidence) {
            *weight = (*weight * blame + PRIOR_LOSSES) / (exposure + PRIOR_LOSSES / prior);
        }
    }
    weights
}

impl Terms {
    fn each_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let stages = self.this_stage.iter_mut().chain(&mut self.later_stages);
        self.searched
            .iter_mut()
            .chain(&mut self.passed_over)
            .flatten()
            .chain(stages)
            .chain(&mut self.after_book)
            .chain([&mut self.danger])
    }

    fn add(&mut self, other: &Self, times: f64) {
        self.each_mut().zip(other.each()).for_each(|(own, other)| *own += times * other);
    }
}

/// The trials in one tenth of the range.
#[derive(Debug)]
pub struct Tenth {
    /// How many there are.
    pub count: usize,
    /// Their mean chance.
    pub chance: f64,
    /// The share of them that made their target.
    pub made: f64,
}

/// How the shipped weights do. A strong game counts once in each tenth, since its trials share their fate.
pub fn check(weak: &[Trial], strong_games: &[Vec<Trial>]) -> [Tenth; 10] {
    std::array::from_fn(|tenth| {
        let belongs = |trial: &&Trial| trial.tenth() == tenth;
        let strong = strong_games.iter().filter_map(|game| game.iter().find(belongs));
        let trials: Vec<_> = weak.iter().filter(belongs).chain(strong).collect();
        let mean = |of: fn(&Trial) -> f64| {
            trials.iter().copied().map(of).sum::<f64>() / trials.len() as f64
        };
        Tenth {
            count: trials.len(),
            chance: mean(|trial| trial.chance(&WEIGHTS)),
            made: mean(|trial| trial.is_made.into()),
        }
    })
}
