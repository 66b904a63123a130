//! Tunes the heuristic's weights on standard 4×4 games.

use tilewright_core::{Budget, Game, Plan, SearchLimits, Seed};

use super::bots::{Heuristic, Weights, ranked};
use super::search::{Request, search};
use super::{Setup, Twenty48};

/// Starts from the shipped weights, and reports the mean score and the weights after each round.
pub fn tune<E>(
    plan: &Plan,
    mut report: impl FnMut(f64, &Weights) -> Result<(), E>,
) -> Result<(), E> {
    let mut shipped = Weights::TUNED;
    plan.run(
        shipped.each_mut().into_iter().map(|(weight, spread)| (*weight, spread)),
        |values| Heuristic::new(&weights_from(values)),
        |heuristic, seed| final_score(heuristic, plan.budget, seed) as f64,
        |mean, values| report(mean, &weights_from(values)),
    )
}

fn weights_from(values: &[f64]) -> Weights {
    let mut weights = Weights::TUNED;
    for ((weight, _), value) in weights.each_mut().into_iter().zip(values) {
        *weight = *value;
    }
    weights
}

fn final_score(heuristic: &Heuristic, budget: Budget, seed: Seed) -> u64 {
    let mut game = Twenty48::start(Setup::default(), &mut seed.for_start())
        .expect("the default setup is valid");
    for move_count in 0.. {
        let limits = SearchLimits::default();
        let request = Request::new(game.rules().four_probability, budget, &limits);
        let values = search(game.board(), heuristic, request);
        let Some(best) = ranked(values.result).into_iter().next() else { break };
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
