//! What a challenge allows at a moment, and how much of its games anyone may see.

use crate::live::session::now_ms;
use crate::store::ChallengeStatus;

/// A challenge only ever moves down this list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// Anyone may yet join, and would have all of its chance still to meet.
    Joinable,
    /// It is full, and every person in it has made at least this many moves, or has finished.
    Racing { slowest: u64 },
    /// It is full, and only bots are still playing.
    BotsLeft,
    /// It is full, and every game has ended.
    Complete,
    /// Its closing time has passed.
    Expired,
}

impl Phase {
    pub fn now(status: ChallengeStatus) -> Self {
        match status.slowest {
            _ if status.closes_ms.is_some_and(|ms| ms <= now_ms()) => Self::Expired,
            _ if status.seats.is_none_or(|seats| status.entrants < seats) => Self::Joinable,
            Some(moves) => Self::Racing { slowest: moves as u64 },
            None if status.is_complete => Self::Complete,
            None => Self::BotsLeft,
        }
    }

    /// Whether the standings can still change.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Complete | Self::Expired)
    }

    pub fn hides_nothing(self) -> bool {
        !matches!(self, Self::Joinable | Self::Racing { .. })
    }
}
