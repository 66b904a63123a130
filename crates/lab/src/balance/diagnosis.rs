//! The kinds of fault, and what a check says of one.

use serde::Serialize;

use super::entry::Entry;
use super::objective::Objective;
use super::way::Way;

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// Few of the best strategy's points come from clearing.
    RowsDoNotPay,
    /// Repeating a few moves, without looking at the field or the piece, beats the game.
    FixedCycle,
    /// Repeating a few moves for each kind of piece, without looking at the field, beats the game.
    BlindLoop,
    /// Small clears pay more than large ones.
    SmallClearsPayMore,
    /// A few patterns score nearly as well as anything.
    SimpleStrategy,
    /// The best play earns mostly in one way, as it did not under the baseline.
    OneWayDominates,
    /// Every strategy mostly loses, as they did not under the baseline.
    NothingSurvives,
}

impl Code {
    /// As a report heads it.
    pub fn title(self) -> &'static str {
        match self {
            Self::RowsDoNotPay => "Clearing rows hardly pays",
            Self::FixedCycle => "A fixed cycle of moves beats the game",
            Self::BlindLoop => "A loop that never looks at the field beats the game",
            Self::SmallClearsPayMore => "Small clears pay more than large ones",
            Self::SimpleStrategy => "A few patterns score nearly as well as anything",
            Self::OneWayDominates => "One way of playing dominates",
            Self::NothingSurvives => "No strategy survives",
        }
    }
}

/// A finding, before it has its causes and its replay.
pub struct Diagnosis<'a> {
    pub code: Code,
    pub by: &'a Entry,
    pub objective: Objective,
    /// The way of earning that it is about.
    pub way: Option<Way>,
    pub evidence: String,
    pub advice: String,
}

impl<'a> Diagnosis<'a> {
    pub fn new(code: Code, by: &'a Entry, evidence: String, advice: &str) -> Self {
        Self { code, by, objective: Objective::Score, way: None, evidence, advice: advice.into() }
    }

    pub fn is_same_fault(&self, other: &Self) -> bool {
        (self.code, self.objective, self.way) == (other.code, other.objective, other.way)
    }
}
