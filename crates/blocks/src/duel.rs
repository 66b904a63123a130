//! Two games that send each other garbage, a piece at a time.

use std::cmp::Ordering;
use std::sync::Arc;

use tilewright_core::{Game, Illegal, Invalid, Replay, Seed};

use crate::{Blocks, Move, Rules, Step};

/// Both sides get the same pieces and the same holes, and move at once.
///
/// ```
/// use tilewright_blocks::{Bot, Budget, Duel, Seed, WrittenRules};
///
/// let mut duel = Duel::new(WrittenRules("versus".into()).resolve()?, Seed::from(1))?;
/// while !duel.is_over() {
///     let best = |bot: Bot, side: usize| bot.analyze(&duel.games()[side], Budget::Default).best_move();
///     duel.play([best(Bot::Features, 0).unwrap(), best(Bot::Random, 1).unwrap()])?;
/// }
/// assert_eq!(duel.winner(), Some(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Duel {
    seed: Seed,
    start: Blocks,
    games: [Blocks; 2],
    steps: [Vec<Step>; 2],
}

impl Duel {
    /// Refuses rules under which the sides could not attack, or garbage would come from elsewhere.
    pub fn new(rules: Arc<Rules>, seed: Seed) -> Result<Self, Invalid> {
        if !rules.set.attack.exists() || rules.set.garbage.has_stream() {
            return Err(Invalid::rules(
                "a match needs rules with an `attack` and no stream of `garbage`, such as versus",
            ));
        }
        let start = Blocks::standard(rules, &mut seed.for_start());
        let games = [start.clone(), start.clone()].map(Blocks::with_bag_shown);
        Ok(Self { seed, start, games, steps: Default::default() })
    }

    /// As they stand. Bots that are given these see what is left in the bag, as a player could count it.
    pub fn games(&self) -> &[Blocks; 2] {
        &self.games
    }

    /// Each side's so far.
    pub fn steps(&self) -> &[Vec<Step>; 2] {
        &self.steps
    }

    /// Makes both moves, and then delivers both attacks. An illegal move changes nothing.
    pub fn play(&mut self, [first, second]: [Move; 2]) -> Result<(), Illegal> {
        let (mut games, mut rng) = (self.games.clone(), self.seed.for_start());
        let steps = [games[0].play(first, &mut rng)?, games[1].play(second, &mut rng)?];
        let sent = games.each_ref().map(|game| game.last.as_ref().map_or(0, |last| last.sent));
        for (side, step) in steps.into_iter().enumerate() {
            games[side].receive(sent[1 - side]);
            self.steps[side].push(Step { received: sent[1 - side], ..step });
        }
        self.games = games.map(Blocks::with_bag_shown);
        Ok(())
    }

    /// Whether either game is.
    pub fn is_over(&self) -> bool {
        self.games.iter().any(Blocks::is_over)
    }

    /// The side that alone has survived, or alone has reached the rules' goal.
    pub fn winner(&self) -> Option<usize> {
        let [first, second] =
            self.games.each_ref().map(|game| (!game.has_topped_out(), game.is_over()));
        match first.cmp(&second) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        }
    }

    /// One side's game, which plays back without the other's.
    pub fn replay(&self, side: usize) -> Replay<Blocks> {
        Replay::new(&self.start, self.steps[side].clone(), &self.games[side])
    }
}

impl Blocks {
    fn with_bag_shown(mut self) -> Self {
        self.observation.hand.bag = self.dealer.bag;
        self
    }
}
