//! Matches of blocks between two bots: ours, or commands that speak the bot protocol.

mod external;
mod process;
mod report;
mod runner;

pub use self::report::{Forfeit, MatchRecord, Report, Side};
pub use self::runner::{Contestant, Match};
