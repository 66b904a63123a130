//! Challenges: games that all meet the same chance, and are ranked against each other.

mod catalogue;
mod entry;
mod phase;
mod race;
mod standings;

pub use self::catalogue::{ChallengeName, Challenges, NewChallenge};
pub use self::entry::{Entrant, enter};
pub use self::phase::Phase;
pub use self::race::{RaceFeed, Races};
pub use self::standings::{ChallengeView, Standing, StandingsFilter};
