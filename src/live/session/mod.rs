//! Games in memory: how they are loaded, changed, committed and shown to spectators.

mod assignment;
mod bot_task;
mod cache;
mod commit;
mod feed;
mod game;
mod loader;
mod state;
#[cfg(test)]
mod tests;

pub use self::assignment::{
    AssignmentChange, AssignmentFields, BotAssignment, present, stored_client,
};
pub use self::bot_task::BotStart;
pub use self::cache::Slot;
pub use self::commit::{Committer, Draft, Outcome};
pub use self::feed::{Feed, Frames, MaxFps};
pub use self::game::{Attempt, Session};
pub use self::loader::Sessions;
pub use self::state::{Common, PaceMs, State, now_ms, timestamp};
