//! A cross-entropy search over positive weights, for fitness that is noisy and dear.

use std::convert::Infallible;

use crate::{Budget, GameRng, SearchControl, Seed, ThreadExecutor, for_each_seed};

/// How much of each round's finding is taken. The rest is memory, which averages out the noise.
const SMOOTHING: f64 = 0.5;

/// How much to tune.
pub struct Plan {
    /// Each moves the guess once.
    pub rounds: u64,
    /// Mirrored pairs of candidates in a round.
    pub pairs: usize,
    /// Games for each candidate. The candidates of a round meet the same seeds.
    pub games: u64,
    /// For each move.
    #[cfg_attr(
        not(feature = "tune"),
        expect(dead_code, reason = "only the games' tuners read it")
    )]
    pub budget: Budget,
    /// The others count up from it.
    pub first_seed: u64,
    /// How many games are played at once.
    pub threads: usize,
}

impl Plan {
    /// Starts from each weight's value and the spread of its logarithm. `fitness` plays one game.
    /// After each round, `report` is told the mean fitness and the best guess.
    pub fn run<Player: Sync, E>(
        &self,
        start: impl IntoIterator<Item = (f64, f64)>,
        player_with: impl Fn(&[f64]) -> Player,
        fitness: impl Fn(&Player, Seed) -> f64 + Sync,
        mut report: impl FnMut(f64, &[f64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut tuner = Tuner::new(start, self.first_seed.into());
        (0..self.rounds).try_for_each(|round| {
            let first_seed = self.first_seed.wrapping_add(round * self.games);
            let mean = tuner.round(self.pairs, |weights| {
                let (player, mut total) = (player_with(weights), 0.0);
                let executor = ThreadExecutor::new(self.threads);
                let play = |seed: u64, _: &dyn SearchControl| Some(fitness(&player, seed.into()));
                let Ok(()) = for_each_seed(first_seed, self.games, &executor, play, |one| {
                    total += one;
                    Ok::<_, Infallible>(())
                });
                total / self.games as f64
            });
            report(mean, &tuner.best_guess())
        })
    }
}

/// A log-normal guess at each weight.
struct Tuner {
    centres: Vec<f64>,
    spreads: Vec<f64>,
    rng: GameRng,
}

impl Tuner {
    fn new(start: impl IntoIterator<Item = (f64, f64)>, seed: Seed) -> Self {
        let (centres, spreads) =
            start.into_iter().map(|(value, spread)| (value.ln(), spread)).unzip();
        Self { centres, spreads, rng: seed.for_start() }
    }

    fn best_guess(&self) -> Vec<f64> {
        self.centres.iter().map(|centre| centre.exp()).collect()
    }

    /// Tries mirrored pairs of candidates, moves towards the best third, and gives the mean fitness.
    fn round(&mut self, pairs: usize, mut fitness: impl FnMut(&[f64]) -> f64) -> f64 {
        let mut trials = Vec::new();
        for _ in 0..pairs {
            let noise: Vec<_> =
                self.spreads.iter().map(|spread| spread * self.rng.normal()).collect();
            for sign in [1.0, -1.0] {
                let offsets: Vec<_> = noise.iter().map(|noise| sign * noise).collect();
                let weights = self
                    .centres
                    .iter()
                    .zip(&offsets)
                    .map(|(centre, offset)| (centre + offset).exp());
                trials.push((fitness(&weights.collect::<Vec<_>>()), offsets));
            }
        }
        trials.sort_by(|a, b| b.0.total_cmp(&a.0));
        let elite = &trials[..trials.len().div_ceil(3)];
        for (index, (centre, spread)) in self.centres.iter_mut().zip(&mut self.spreads).enumerate()
        {
            let mean = |of: fn(f64) -> f64| {
                elite.iter().map(|(_, offsets)| of(offsets[index])).sum::<f64>()
                    / elite.len() as f64
            };
            *centre += SMOOTHING * mean(|offset| offset);
            // Measured from the old centre, the spread stays wide while the centre is on the move.
            let variance = spread.powi(2);
            *spread =
                (variance + SMOOTHING / 2.0 * (mean(|offset| offset * offset) - variance)).sqrt();
        }
        trials.iter().map(|(fitness, _)| fitness).sum::<f64>() / trials.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn climbs_to_the_top_of_a_hill() {
        let plan = Plan {
            rounds: 80,
            pairs: 8,
            games: 1,
            budget: Budget::Default,
            first_seed: 1,
            threads: 1,
        };
        let height = |weights: &Vec<f64>, _| {
            -(weights[0] - 20.0).powi(2) - 100.0 * (weights[1] - 0.5).powi(2)
        };
        let mut found = Vec::new();
        let Ok(()) = plan.run([(1.0, 0.5), (1.0, 0.5)], <[f64]>::to_vec, height, |_, guess| {
            found = guess.to_vec();
            Ok::<_, Infallible>(())
        });
        assert!((found[0] - 20.0).abs() < 0.5 && (found[1] - 0.5).abs() < 0.05, "{found:?}");
    }
}
