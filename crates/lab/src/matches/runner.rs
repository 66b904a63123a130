//! Plays one match.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tilewright_blocks::tbp::front_end;
use tilewright_blocks::{Blocks, Bot, Duel, Models, Move, Rules};
use tilewright_core::{Bot as _, Budget, Invalid, SearchClock, SearchControl, Seed, quoted};

use super::external::{External, try_command};
use super::report::MatchRecord;

/// One side of a match.
pub enum Contestant {
    /// One of ours.
    Bot(Bot),
    /// A program that speaks the bot protocol, with its arguments. It is started afresh for each match.
    Command(Vec<String>),
}

impl Contestant {
    /// Our bot of that name, or else a command line, which is tried once.
    pub fn named(text: &str, rules: &Arc<Rules>) -> Result<Self, Invalid> {
        let sample = Blocks::standard(rules.clone(), &mut Seed::from(0).for_start());
        let unknown = match Bot::choose(Some(text), &sample, &Models::default()) {
            Ok(bot) => return Ok(Self::Bot(bot)),
            Err(why) => why,
        };
        let words = shlex::split(text)
            .ok_or_else(|| Invalid::request(format!("{} has an open quote", quoted(text))))?;
        try_command(&words).map_err(|why| {
            Invalid::request(format!("{unknown}; nor can it be run as a command: {why}"))
        })?;
        front_end::rules(rules).map(|_| Self::Command(words))
    }
}

/// A contestant during a match.
enum Player<'a> {
    Own(&'a Bot),
    External(External),
}

/// The terms on which two contestants meet.
pub struct Match {
    rules: Arc<Rules>,
    contestants: [Contestant; 2],
    budget: Budget,
    max_pieces: u64,
}

impl Match {
    /// Each side has `budget` for each piece. After `max_pieces` each, a match is drawn.
    pub fn new(
        rules: Arc<Rules>,
        contestants: [Contestant; 2],
        budget: Budget,
        max_pieces: u64,
    ) -> Result<Self, Invalid> {
        Duel::new(rules.clone(), Seed::from(0))?;
        let own = Self { rules, contestants, budget, max_pieces };
        if own.commands() > 0 && budget.time().is_none() {
            Err(Invalid::request(
                "a command can be given only a time, and no depth or count of nodes",
            ))
        } else {
            Ok(own)
        }
    }

    fn commands(&self) -> usize {
        self.contestants.iter().filter(|own| matches!(own, Contestant::Command(_))).count()
    }

    /// How many it keeps busy. Our bots take turns on one, and a command thinks beside them.
    pub fn cores(&self) -> usize {
        (1 + self.commands()).min(2)
    }

    /// Nothing if the control stops it.
    pub fn play(&self, seed: u64, control: &dyn SearchControl) -> Option<(MatchRecord, Duel)> {
        let (mut duel, mut times) = (
            Duel::new(self.rules.clone(), seed.into()).expect("the rules were checked"),
            [Duration::ZERO; 2],
        );
        let players = self.contestants.each_ref().map(|contestant| match contestant {
            Contestant::Bot(bot) => Ok(Player::Own(bot)),
            Contestant::Command(words) => {
                let time = self.budget.time().unwrap_or_default();
                External::start(words, time, &duel.games()[0]).map(Player::External)
            }
        });
        let outcome = both(players).and_then(|mut players| {
            while !duel.is_over()
                && (duel.steps()[0].len() as u64) < self.max_pieces
                && control.proceed()
            {
                let [first, second] = both(self.turn(&mut players, &duel, control))?;
                times = [times[0] + first.1, times[1] + second.1];
                duel.play([first.0, second.0]).expect("both moves are legal");
            }
            Ok(())
        });
        let forfeits = outcome.err().unwrap_or_default();
        control.proceed().then(|| (MatchRecord::new(seed, &duel, times, forfeits), duel))
    }

    /// Commands think while our bots do, so that neither side has the other's time too.
    fn turn(
        &self,
        players: &mut [Player; 2],
        duel: &Duel,
        control: &dyn SearchControl,
    ) -> [Result<(Move, Duration), String>; 2] {
        for (side, player) in players.iter_mut().enumerate() {
            if let Player::External(external) = player {
                external.begin_turn(&duel.games()[side], duel.steps()[side].last());
            }
        }
        let mut own_moves = [0, 1].map(|side| {
            let (Player::Own(bot), started) = (&players[side], Instant::now()) else { return None };
            let analysis = bot.search(
                &duel.games()[side],
                self.budget,
                &SearchClock::new(self.budget, control),
            );
            Some((analysis.best_move()?, started.elapsed()))
        });
        [0, 1].map(|side| match &mut players[side] {
            Player::Own(_) => Ok(own_moves[side].take().expect("a live game has a move")),
            Player::External(external) => external.finish_turn(&duel.games()[side]),
        })
    }
}

/// What both sides gave, or else each one's forfeit.
fn both<T>(results: [Result<T, String>; 2]) -> Result<[T; 2], [Option<String>; 2]> {
    match results {
        [Ok(first), Ok(second)] => Ok([first, second]),
        results => Err(results.map(Result::err)),
    }
}
