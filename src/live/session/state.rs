//! A game as clients see it.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tilewright_core::{Bounded, BudgetFields, ModelHash};
use utoipa::ToSchema;
use uuid::Uuid;

pub type PaceMs = Bounded<0, 3_600_000>;

/// The part of a state that every kind of game has.
#[derive(Serialize, ToSchema)]
pub struct Common<'a> {
    pub id: Uuid,
    /// How many moves, undos and changes of settings the game has had.
    pub seq: u64,
    pub score: u64,
    /// The moves that have not been undone.
    pub move_count: u64,
    pub over: bool,
    #[schema(required)]
    pub player: Option<&'a str>,
    /// What the game has been named, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub title: Option<&'a str>,
    /// The bot that has the game; never `auto`.
    #[schema(required)]
    pub bot: Option<&'static str>,
    /// The bot that had the game, if nobody has moved since it was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub stopped_bot: Option<&'a str>,
    /// The bot's uploaded model, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(inline, nullable = false)]
    pub model: Option<ModelHash>,
    /// The bot's budget, which is empty if it is the default.
    #[schema(required)]
    pub budget: Option<BudgetFields>,
    #[schema(required, inline)]
    pub pace_ms: Option<PaceMs>,
    /// Whether the game counts for the leaderboard, or in a challenge for its standings.
    pub ranked: bool,
    /// The challenge that the game is an attempt at, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub challenge: Option<Uuid>,
    /// In a game that has assist: whether its player has used it, which has leaderboards of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub assisted: Option<bool>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

/// A state, serialised once for the answer, the store and the spectators.
#[derive(Clone, Debug, Serialize)]
pub struct State(Box<RawValue>);

impl State {
    pub fn new(common: Common, view: impl Serialize) -> Self {
        #[derive(Serialize)]
        struct Whole<'a, View> {
            #[serde(flatten)]
            common: Common<'a>,
            #[serde(flatten)]
            view: View,
        }
        Self(to_raw_value(&Whole { common, view }).expect("a state is plain data"))
    }

    pub fn from_stored(json: String) -> serde_json::Result<Self> {
        RawValue::from_string(json).map(Self)
    }

    pub fn json(&self) -> &str {
        self.0.get()
    }
}

pub fn now_ms() -> i64 {
    Timestamp::now().as_millisecond()
}

pub fn timestamp(ms: i64) -> Timestamp {
    Timestamp::from_millisecond(ms).unwrap_or(Timestamp::UNIX_EPOCH)
}
