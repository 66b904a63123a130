//! A cross-entropy search over positive weights, for fitness that is noisy and dear.

use std::f64::consts::TAU;

use super::{Chance, Seed};

/// How much of each round's finding is taken. The rest is memory, which averages out the noise.
const SMOOTHING: f64 = 0.5;

/// A log-normal guess at each weight.
pub struct Tuner {
    centres: Vec<f64>,
    spreads: Vec<f64>,
    chance: Chance,
}

impl Tuner {
    /// Starts from each weight's value and the spread of its logarithm.
    pub fn new(start: impl IntoIterator<Item = (f64, f64)>, seed: Seed) -> Self {
        let (centres, spreads) =
            start.into_iter().map(|(value, spread)| (value.ln(), spread)).unzip();
        Self { centres, spreads, chance: seed.for_start() }
    }

    pub fn best_guess(&self) -> Vec<f64> {
        self.centres.iter().map(|centre| centre.exp()).collect()
    }

    /// Tries mirrored pairs of candidates, moves towards the best third, and gives the mean fitness.
    pub fn round(&mut self, pairs: usize, mut fitness: impl FnMut(&[f64]) -> f64) -> f64 {
        let mut trials = Vec::new();
        for _ in 0..pairs {
            let noise: Vec<_> =
                self.spreads.iter().map(|spread| spread * normal(&mut self.chance)).collect();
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

fn normal(chance: &mut Chance) -> f64 {
    (-2.0 * (1.0 - chance.unit()).ln()).sqrt() * (TAU * chance.unit()).cos()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn climbs_to_the_top_of_a_hill() {
        let mut tuner = Tuner::new([(1.0, 0.5), (1.0, 0.5)], Seed::from(1));
        for _ in 0..80 {
            tuner.round(8, |weights| {
                -(weights[0] - 20.0).powi(2) - 100.0 * (weights[1] - 0.5).powi(2)
            });
        }
        let found = tuner.best_guess();
        assert!((found[0] - 20.0).abs() < 0.5 && (found[1] - 0.5).abs() < 0.05, "{found:?}");
    }
}
