//! A whole game with a bot, played and measured on two threads: `cargo run --example dice`.
//!
//! A player has ten throws, each of a four-sided or a twelve-sided die, and scores what it shows.
//! A 1 or a 2 on the twelve-sided die ends the game.

use std::io::Read;

use serde::{Deserialize, Serialize};
use tilewright_core::{
    Analysis, Bot, BotInfo, Budget, Choice, Depth, Executor, Game, GameRng, Illegal, Invalid,
    Models, NodeLimiter, Opening, Playout, Sample, SearchControl, SearchResult, Seed, Stopped,
    ThreadExecutor,
};

const THROWS: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Die {
    Safe,
    Risky,
}

impl Die {
    const ALL: [Self; 2] = [Self::Safe, Self::Risky];

    fn sides(self) -> u8 {
        match self {
            Self::Safe => 4,
            Self::Risky => 12,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Throw {
    die: Die,
    face: u8,
}

#[derive(Clone)]
struct Dice {
    throws_left: u8,
    score: u64,
}

impl Dice {
    const START: Self = Self { throws_left: THROWS, score: 0 };

    fn after(&self, Throw { die, face }: Throw) -> Self {
        let is_bust = die == Die::Risky && face <= 2;
        let throws_left = if is_bust { 0 } else { self.throws_left - 1 };
        Self { throws_left, score: self.score + u64::from(face) }
    }
}

impl Game for Dice {
    const NAME: &'static str = "dice";

    // There is one set of rules, and one first position.
    type Setup = ();
    type Rules = ();
    type Start = ();
    type Move = Die;
    type Step = Throw;
    type Bot = Expectimax;
    type Models = NoModels;

    fn start((): (), _: &mut GameRng) -> Result<Self, Invalid> {
        Ok(Self::START)
    }

    fn from_opening(_: Opening<Self>) -> Result<Self, Invalid> {
        Ok(Self::START)
    }

    fn opening(&self) -> Opening<Self> {
        Opening { rules: (), start: () }
    }

    fn play(&mut self, die: Die, rng: &mut GameRng) -> Result<Throw, Illegal> {
        let throw = Throw { die, face: 1 + rng.draw().below(die.sides().into()) as u8 };
        self.apply(throw).map(|()| throw)
    }

    fn apply(&mut self, throw: Throw) -> Result<(), Illegal> {
        if self.is_over() {
            return Err(Illegal("the game is over".into()));
        }
        if !(1..=throw.die.sides()).contains(&throw.face) {
            return Err(Illegal(format!("that die has no {}", throw.face)));
        }
        *self = self.after(throw);
        Ok(())
    }

    fn step_for_same_move(throw: Throw, die: Die) -> Option<Throw> {
        (throw.die == die).then_some(throw)
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn is_over(&self) -> bool {
        self.throws_left == 0
    }
}

#[derive(Default)]
struct NoModels;

impl Models for NoModels {
    fn add_within(&mut self, _: impl Read, _: usize) -> Result<&'static str, Invalid> {
        Err(Invalid::request("dice has no models"))
    }

    fn bytes_in_memory(&self) -> usize {
        0
    }
}

#[derive(Clone)]
struct Expectimax;

impl Bot<Dice> for Expectimax {
    const CATALOGUE: &'static [BotInfo] = &[
        BotInfo {
            name: "expectimax",
            description: "Averages over every face of the next few throws.",
            needs: "nothing",
            unit: "points",
            values: "the expected score at the search's depth",
        },
        BotInfo::AUTO,
    ];

    fn choose(name: Option<&str>, _: &Dice, _: &NoModels) -> Result<Self, Invalid> {
        match name {
            None | Some("auto" | "expectimax") => Ok(Self),
            Some(name) => Err(BotInfo::unknown(name, Self::CATALOGUE)),
        }
    }

    fn info(&self) -> &'static BotInfo {
        &Self::CATALOGUE[0]
    }

    fn analyze(&self, game: &Dice, budget: Budget, control: &dyn SearchControl) -> Analysis<Dice> {
        let budget =
            if budget == Budget::Default { Budget::Depth(Depth::of::<3>()) } else { budget };
        let mut limiter = NodeLimiter::new(control, 10_000);
        let first = choices(game, 1, &mut limiter).expect("nothing stops a search before `deepen`");
        let SearchResult { result: mut choices, depth, complete, stats } =
            limiter.deepen(budget, first, None, |limiter, depth, _| choices(game, depth, limiter));
        choices.sort_by(|a, b| b.value.total_cmp(&a.value));
        Analysis { choices, depth, complete, stats }
    }
}

/// Each legal move, with the expected score after `depth` throws.
fn choices(
    game: &Dice,
    depth: u8,
    limiter: &mut NodeLimiter,
) -> Result<Vec<Choice<Dice>>, Stopped> {
    let choice = |die: Die| {
        let total: Result<f64, Stopped> = (1..=die.sides())
            .map(|face| value(&game.after(Throw { die, face }), depth - 1, limiter))
            .sum();
        Ok(Choice { action: die, value: total? / f64::from(die.sides()) })
    };
    Die::ALL.into_iter().filter(|_| !game.is_over()).map(choice).collect()
}

fn value(game: &Dice, depth: u8, limiter: &mut NodeLimiter) -> Result<f64, Stopped> {
    let score = game.score as f64;
    if depth == 0 {
        limiter.stats.nodes += 1;
        return limiter.check().map(|()| score);
    }
    Ok(choices(game, depth, limiter)?.iter().map(|choice| choice.value).fold(score, f64::max))
}

fn main() -> Result<(), Stopped> {
    let executor: &dyn Executor = &ThreadExecutor::new(2);
    let scores = executor.map(200, |number, control| {
        let (seed, player) = (Seed::from(number as u64), (&Expectimax, Budget::Default));
        let game = Playout::play(Dice::START, seed, player, u64::MAX, control, None);
        game.map(|game| game.end.score() as f64).ok_or(Stopped)
    })?;
    if let Some(Sample { mean, ci95: Some(ci95) }) = Sample::of(&scores) {
        println!("mean score {mean:.1} ± {ci95:.1}");
    }
    Ok(())
}
