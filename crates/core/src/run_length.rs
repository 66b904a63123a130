//! How long a search of many rounds goes on.

use crate::{Bounded, Invalid};

/// Up to three years.
pub type Seconds = Bounded<0, 100_000_000>;
/// Of breeding.
pub type Rounds = Bounded<0, 1_000_000_000_000>;

/// When a search of many rounds ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunLength {
    /// After this long.
    Seconds(f64),
    /// It then repeats exactly, on any number of threads.
    Rounds(u64),
}

impl RunLength {
    /// At most one may be given.
    pub fn new(
        seconds: Option<Seconds>,
        rounds: Option<Rounds>,
        default: Self,
    ) -> Result<Self, Invalid> {
        match (seconds, rounds) {
            (Some(_), Some(_)) => Err(Invalid::request("give `seconds` or `rounds`, not both")),
            (_, Some(rounds)) => Ok(Self::Rounds(rounds.get())),
            (Some(seconds), None) => Ok(Self::Seconds(seconds.get() as f64)),
            (None, None) => Ok(default),
        }
    }

    /// The same again, on top of some rounds and seconds.
    pub fn after(self, (rounds, seconds): (u64, f64)) -> Self {
        match self {
            Self::Seconds(more) => Self::Seconds(seconds + more),
            Self::Rounds(more) => Self::Rounds(rounds.saturating_add(more)),
        }
    }

    /// Whether so many rounds and seconds use it up.
    pub fn is_spent_by(self, (rounds, seconds): (u64, f64)) -> bool {
        match self {
            Self::Seconds(all) => seconds >= all,
            Self::Rounds(all) => rounds >= all,
        }
    }

    /// How much of it so many rounds and seconds are.
    pub fn progress(self, (rounds, seconds): (u64, f64)) -> Progress {
        let (done, total, unit) = match self {
            Self::Seconds(all) => (seconds.min(all) as u64, all as u64, "seconds"),
            Self::Rounds(all) => (rounds.min(all), all, "rounds"),
        };
        Progress { done, total, unit }
    }
}

/// How far some work has come.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Progress {
    /// So far.
    pub done: u64,
    /// In all.
    pub total: u64,
    /// What they count.
    pub unit: &'static str,
}
