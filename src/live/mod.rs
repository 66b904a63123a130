//! Games in memory, the bots that play them and their spectators, written once for every game.

mod action;
mod assist;
mod autoplay;
mod challenge;
mod channels;
mod creation;
mod error;
mod games;
mod models;
mod name;
mod play;
mod players;
mod quota;
mod reading;
mod services;
mod session;
mod tokens;

pub use self::action::Action;
pub use self::challenge::{
    ChallengeName, ChallengeView, Challenges, Entrant, NewChallenge, RaceFeed, Standing,
    StandingsFilter, enter,
};
pub use self::channels::Subscription;
pub use self::creation::{Idempotency, NewGame, new_session};
pub use self::error::{Conflict, ConflictKind, Error};
pub use self::games::Games;
pub use self::models::{LoadedBot, Uploaded};
pub use self::name::Name;
pub use self::play::Amendment;
pub use self::players::Players;
pub use self::quota::{Buffers, ClientId, ClientLimits, ClientQuota, RateLimiter, Reservation};
pub use self::reading::Viewer;
pub use self::services::{Limits, Services};
pub use self::session::{
    AssignmentFields, Common, Feed, Frames, MaxFps, PaceMs, Session, State, now_ms, present,
    timestamp,
};
pub use self::tokens::Tokens;
pub use crate::hosted::BotChoice;
