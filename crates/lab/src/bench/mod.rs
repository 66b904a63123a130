//! Many games by one bot, and a report of its score and speed.

mod played;
mod recorder;
mod report;
mod runner;
mod subject;

pub use played::Played;
pub use report::{Report, Run};
pub use runner::{Bench, Recording, Seeds, start};
pub use subject::Subject;
