//! Tunes the heuristic's weights on standard 4×4 games.

use std::convert::Infallible;

use super::bots::{Heuristic, Weights, ranked};
use super::search::search;
use super::{Setup, Twenty48};
use crate::game::{Alarm, Budget, Game, Seed, Tuner, for_each_seed};

pub struct Plan {
    pub rounds: u64,
    pub pairs: usize,
    /// Games for each candidate.
    pub games: u64,
    pub budget: Budget,
    pub first_seed: u64,
    pub threads: usize,
}

/// Starts from the shipped weights, and reports the mean score and the weights after each round.
pub fn tune<E>(
    plan: &Plan,
    mut report: impl FnMut(f64, &Weights) -> Result<(), E>,
) -> Result<(), E> {
    let mut shipped = Weights::TUNED;
    let start = shipped.each_mut().into_iter().map(|(weight, spread)| (*weight, spread));
    let mut tuner = Tuner::new(start, plan.first_seed.into());
    for round in 0..plan.rounds {
        let first_seed = plan.first_seed.wrapping_add(round * plan.games);
        let mean = tuner.round(plan.pairs, |values| {
            let heuristic = Heuristic::new(&weights_from(values));
            let mut total = 0;
            let play = |seed: u64| Some(final_score(&heuristic, plan.budget, seed.into()));
            let Ok(()) = for_each_seed(first_seed, plan.games, plan.threads, play, |score| {
                total += score;
                Ok::<_, Infallible>(())
            });
            total as f64 / plan.games as f64
        });
        report(mean, &weights_from(&tuner.best_guess()))?;
    }
    Ok(())
}

fn weights_from(values: &[f64]) -> Weights {
    let mut weights = Weights::TUNED;
    for ((weight, _), value) in weights.each_mut().into_iter().zip(values) {
        *weight = *value;
    }
    weights
}

fn final_score(heuristic: &Heuristic, budget: Budget, seed: Seed) -> u64 {
    let (mut game, _) = Twenty48::create(Setup::default(), &mut seed.for_start())
        .expect("the default setup is valid");
    for move_count in 0.. {
        let values = search(
            game.board(),
            game.rules().four_probability,
            heuristic,
            budget,
            &Alarm::default(),
        );
        let Some(best) = ranked(game.board(), values.result).into_iter().next() else { break };
        game.play(best.action, &mut seed.for_move(move_count)).expect("ranked moves are legal");
    }
    game.score()
}

impl Weights {
    /// Each weight, with the spread of its logarithm to start from.
    fn each_mut(&mut self) -> Vec<(&mut f64, f64)> {
        let mut all = vec![(&mut self.disorder_power, 0.12), (&mut self.mass_power, 0.12)];
        for line in [&mut self.edge, &mut self.inner] {
            let weights = [
                &mut line.filled,
                &mut line.unmerged,
                &mut line.disorder,
                &mut line.roughness,
                &mut line.mass,
            ];
            all.extend(weights.map(|weight| (weight, 0.5)));
        }
        all
    }
}
