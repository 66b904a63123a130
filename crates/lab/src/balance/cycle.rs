//! Short fixed cycles of moves that ignore the field and the piece, and the search for one that scores.

use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};
use tilewright_blocks::Rules;
use tilewright_core::{Executor, GameRng, SearchControl, Seed, Stopped};

use super::aim::{Aim, Blind, repeated};
use super::games::Games;

/// The longest cycle has this many moves, or one for each column if that is more.
const LONGEST: usize = 8;
const TRIES: usize = 60;
const GAMES: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle(Vec<Aim>);

fn random_aim(rules: &Rules, rng: &mut GameRng) -> Aim {
    let turns = rng.draw().below(if rules.has_turning_pieces() { 4 } else { 1 }) as u8;
    Aim { turns, column: rng.draw().below(rules.width) as u8 }
}

impl Blind for Cycle {
    fn aimer(&self) -> impl FnMut(&str) -> Aim {
        let mut next = repeated(&self.0);
        move |_| next()
    }
}

impl fmt::Display for Cycle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<_> = self.0.iter().map(Aim::to_string).collect();
        write!(out, "drop pieces at column {}, and start again", words.join(", then "))
    }
}

/// The best cycle so far of each length, best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cycles(Vec<Cycle>);

impl Cycles {
    pub fn best(&self) -> Option<&Cycle> {
        self.0.first()
    }

    /// For each length, climbs from the best so far and from a fresh start.
    pub fn improve(&mut self, games: &Games, executor: &dyn Executor) -> Result<(), Stopped> {
        let (games, rules) = (games.first(GAMES), &games.rules);
        let mut found = executor.map(LONGEST.max(rules.width), |index, control| {
            let (length, rng) = (index + 1, &mut Seed::from(games.seed).for_move(index as u64));
            let [fresh, other] =
                [(); 2].map(|()| Cycle((0..length).map(|_| random_aim(rules, rng)).collect()));
            let known = self.0.iter().find(|own| own.0.len() == length).cloned().unwrap_or(other);
            let known = climb(known, &games, rng, control)?;
            let fresh = climb(fresh, &games, rng, control)?;
            Ok(if fresh.1 > known.1 { fresh } else { known })
        })?;
        found.sort_by_key(|&(_, totals)| Reverse(totals));
        self.0 = found.into_iter().map(|(cycle, _)| cycle).collect();
        Ok(())
    }
}

/// Gives the best cycle that it meets, with its score and its moves.
fn climb(
    start: Cycle,
    games: &Games,
    rng: &mut GameRng,
    control: &dyn SearchControl,
) -> Result<(Cycle, (u64, u64)), Stopped> {
    let mut best = (start.clone(), start.totals(games, control)?);
    for _ in 0..TRIES {
        let mut cycle = best.0.clone();
        for _ in 0..=rng.draw().below(2) {
            let place = rng.draw().below(cycle.0.len());
            cycle.0[place] = random_aim(&games.rules, rng);
        }
        let totals = cycle.totals(games, control)?;
        if totals >= best.1 {
            best = (cycle, totals);
        }
    }
    Ok(best)
}
