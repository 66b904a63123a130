//! Short fixed cycles of moves that ignore the field, and the search for one that scores.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilewright_blocks::Blocks;
use tilewright_blocks::Rules;
use tilewright_core::{Executor, Game, GameRng, SearchControl, Seed, Stopped};

/// The longest cycle has this many moves, or one for each column if that is more.
const LONGEST: usize = 8;
const TRIES: usize = 60;
const GAMES: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Aim {
    turns: u8,
    column: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle(Vec<Aim>);

impl Aim {
    fn random(rules: &Rules, rng: &mut GameRng) -> Self {
        let turns = rng.draw().below(if rules.has_turning_pieces() { 4 } else { 1 }) as u8;
        Self { turns, column: rng.draw().below(rules.width) as u8 }
    }
}

impl Cycle {
    /// The turns and the column that are due after so many moves.
    pub fn aim(&self, moves: u64) -> Option<(u8, u8)> {
        let aim = self.0.get(moves.checked_rem(self.0.len() as u64)? as usize)?;
        Some((aim.turns, aim.column))
    }
}

impl fmt::Display for Cycle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = |&Aim { turns, column }: &Aim| {
            let turned = ["", " turned right", " upside down", " turned left"];
            format!("{}{}", u16::from(column) + 1, turned[usize::from(turns % 4)])
        };
        let words: Vec<_> = self.0.iter().map(word).collect();
        write!(out, "drop pieces at column {}, and start again", words.join(", then "))
    }
}

/// The best cycle so far of each length, best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cycles(Vec<Cycle>);

struct HillClimb<'a> {
    rules: &'a Arc<Rules>,
    max_pieces: u64,
    seed: u64,
    control: &'a dyn SearchControl,
}

/// The score and then the moves of some games.
type Fitness = (u64, u64);

impl Cycles {
    pub fn best(&self) -> Option<&Cycle> {
        self.0.first()
    }

    /// For each length, climbs from the best so far and from a fresh start.
    pub fn improve(
        &mut self,
        (rules, max_pieces): (&Arc<Rules>, u64),
        seed: u64,
        executor: &dyn Executor,
    ) -> Result<(), Stopped> {
        let mut found = executor.map(LONGEST.max(rules.width), |index, control| {
            let (climb, length) = (HillClimb { rules, max_pieces, seed, control }, index + 1);
            let rng = &mut Seed::from(seed).for_move(index as u64);
            let [fresh, other] =
                [(); 2].map(|()| Cycle((0..length).map(|_| Aim::random(rules, rng)).collect()));
            let known = self.0.iter().find(|own| own.0.len() == length).cloned().unwrap_or(other);
            let (known, fresh) = (climb.from(known, rng)?, climb.from(fresh, rng)?);
            Ok(if fresh.1 > known.1 { fresh } else { known })
        })?;
        found.sort_by_key(|&(_, fitness)| Reverse(fitness));
        self.0 = found.into_iter().map(|(cycle, _)| cycle).collect();
        Ok(())
    }
}

impl HillClimb<'_> {
    fn from(&self, start: Cycle, rng: &mut GameRng) -> Result<(Cycle, Fitness), Stopped> {
        let mut best = (start.clone(), self.fitness(&start)?);
        for _ in 0..TRIES {
            let mut cycle = best.0.clone();
            for _ in 0..=rng.draw().below(2) {
                let place = rng.draw().below(cycle.0.len());
                cycle.0[place] = Aim::random(self.rules, rng);
            }
            let fitness = self.fitness(&cycle)?;
            if fitness >= best.1 {
                best = (cycle, fitness);
            }
        }
        Ok(best)
    }

    fn fitness(&self, cycle: &Cycle) -> Result<Fitness, Stopped> {
        (0..GAMES).try_fold((0, 0), |(score, all_moves), game| {
            let mut rng = Seed::from(self.seed.wrapping_add(game)).for_start();
            let (mut game, mut moves) = (Blocks::standard(self.rules.clone(), &mut rng), 0);
            while moves < self.max_pieces
                && let Some((turns, column)) = cycle.aim(moves)
                && game.play_nearest(turns, column, &mut rng)
            {
                moves += 1;
            }
            self.control
                .proceed()
                .then_some((score + game.score(), all_moves + moves))
                .ok_or(Stopped)
        })
    }
}
