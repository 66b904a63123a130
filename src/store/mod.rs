//! The database, and the only place with SQL.

mod challenges;
mod cluster;
mod db;
mod followers;
mod games;
mod handle;
mod jobs;
mod models;
mod open;
mod players;
mod secrets;
#[cfg(test)]
mod tests;
mod topology;
mod upkeep;

pub use self::challenges::{ChallengeStatus, StoredChallenge, StoredEntry};
pub use self::cluster::node::Cluster;
pub use self::db::error::Error;
pub use self::db::location::Location;
use self::db::timeouts::TIMEOUT;
pub use self::followers::Changes;
pub use self::games::leaderboard::Period;
pub use self::games::records::{
    BotGame, Creation, GameCommit, Head, IdempotencyKey, Leader, LogOffset, Origin, Role,
    StoredGame, Table, Written,
};
pub use self::handle::Store;
pub use self::jobs::admission::{Admission, Full, NewJob};
pub use self::jobs::queue::{JobQueue, JobTask, Unfinished};
pub use self::jobs::ranges::RangeAttempt;
pub use self::jobs::states::{JobAttempt, JobEnd, JobStatus, JobUpdate, Part, StoredJob};
pub use self::models::StoredModel;
pub use self::players::{Best, PlayersGame, StoredPlayer};
use self::topology::Topology;
pub use self::upkeep::backup::back_up;
pub use self::upkeep::expiry::Expiry;
