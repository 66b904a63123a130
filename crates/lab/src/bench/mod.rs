//! Many games by one bot, and a report of its score and speed.

mod benchmarkable;
mod game_record;
mod recorder;
mod report;
mod runner;

pub use benchmarkable::{Benchmarkable, LineFigures, TileFigures};
pub use game_record::GameRecord;
pub use report::{Conditions, Report, Run};
pub use runner::{Bench, Recording, Seeds, start};
