//! Many games by one bot, and a report of its score and speed.

mod benchmarkable;
mod blocks;
mod game_record;
mod recorder;
mod report;
mod runner;
mod stages;
mod twenty48;

pub use benchmarkable::Benchmarkable;
pub use blocks::LineFigures;
pub use game_record::GameRecord;
pub use report::{Conditions, Report, Run};
pub use runner::{Bench, Recording, Seeds, start};
pub use stages::StageRisk;
pub use twenty48::TileFigures;
