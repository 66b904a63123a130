use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::{Bounded, Invalid};

/// In the player's moves.
pub type Depth = Bounded<1, 64>;
/// In positions scored.
pub type Nodes = Bounded<1, 1_000_000_000_000>;
/// In milliseconds, up to an hour.
pub type TimeMs = Bounded<1, 3_600_000>;

/// How much a bot may think about one move.
///
/// Under a depth or a count of nodes, an answer repeats exactly.
///
/// ```
/// use tilewright_core::{Budget, Depth};
///
/// assert_eq!(Budget::Depth(Depth::of::<3>()).time(), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Budget {
    /// The bot's own choice, worth a few milliseconds at most.
    #[default]
    Default,
    /// Look this far ahead, with no pruning that changes a value.
    Depth(Depth),
    /// Score about this many positions.
    Nodes(Nodes),
    /// Give the best answer in this time.
    Time(Duration),
}

impl Budget {
    /// Nothing unless it is a time budget.
    pub fn time(self) -> Option<Duration> {
        match self {
            Self::Time(time) => Some(time),
            _ => None,
        }
    }

    /// When a search must end if its clock starts at `start`.
    pub fn deadline(self, start: Instant) -> Option<Instant> {
        self.time().and_then(|time| start.checked_add(time))
    }
}

/// At most one of these limits a search. With none, the bot thinks for a few milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Budget))]
pub struct BudgetFields {
    /// Look this many of the player's moves ahead, with no pruning that changes a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub depth: Option<Depth>,
    /// Score about this many positions, spent as the bot sees fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub nodes: Option<Nodes>,
    /// Give the best answer in this many milliseconds, counted from the request's arrival.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub time_ms: Option<TimeMs>,
}

impl TryFrom<BudgetFields> for Budget {
    type Error = Invalid;

    fn try_from(fields: BudgetFields) -> Result<Self, Invalid> {
        let both =
            |a, b| Err(Invalid::request(format!("give one budget, not both `{a}` and `{b}`")));
        match (fields.depth, fields.nodes, fields.time_ms) {
            (None, None, None) => Ok(Self::Default),
            (Some(depth), None, None) => Ok(Self::Depth(depth)),
            (None, Some(nodes), None) => Ok(Self::Nodes(nodes)),
            (None, None, Some(ms)) => Ok(Self::Time(Duration::from_millis(ms.get()))),
            (Some(_), Some(_), _) => both("depth", "nodes"),
            (Some(_), _, Some(_)) => both("depth", "time_ms"),
            (_, Some(_), Some(_)) => both("nodes", "time_ms"),
        }
    }
}

impl From<Budget> for BudgetFields {
    fn from(budget: Budget) -> Self {
        let none = Self::default();
        match budget {
            Budget::Default => none,
            Budget::Depth(depth) => Self { depth: Some(depth), ..none },
            Budget::Nodes(nodes) => Self { nodes: Some(nodes), ..none },
            Budget::Time(time) => {
                let ms = time.as_millis().clamp(1, TimeMs::MAX.into()) as u64;
                Self { time_ms: TimeMs::new(ms), ..none }
            }
        }
    }
}
