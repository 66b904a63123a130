//! A measured figure with its interval.

use std::fmt;

use serde::Serialize;
use tilewright_core::Sample;

/// A figure, and half the width of its 95% interval.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub ci95: f64,
}

impl Estimate {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let sample = Sample::of(&values.collect::<Vec<_>>());
        sample.map_or_else(Self::default, |own| Self {
            mean: own.mean,
            ci95: own.ci95.unwrap_or(0.0),
        })
    }

    /// One total over another, from a pair of figures for each game; 0 if the other is.
    pub fn ratio(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let over = Self::of(pairs.clone().map(|pair| pair.0)).mean;
        let under = Self::of(pairs.clone().map(|pair| pair.1)).mean;
        if under == 0.0 {
            return Self::default();
        }
        let mean = over / under;
        Self { mean, ci95: Self::of(pairs.map(|(over, under)| over - mean * under)).ci95 / under }
    }

    pub fn low(self) -> f64 {
        self.mean - self.ci95
    }

    pub fn high(self) -> f64 {
        self.mean + self.ci95
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let places = if self.mean < 100.0 { 2 } else { 0 };
        write!(out, "{:.places$} ± {:.places$}", self.mean, self.ci95)
    }
}

pub fn percent(Estimate { mean, ci95 }: Estimate) -> String {
    format!("{:.0}% ± {:.0}", 100.0 * mean, 100.0 * ci95)
}
