//! Balance testing: how the best play changes under a change of rules, and whether it is now dull.

mod adapted_expert;
mod aim;
mod causes;
mod changes;
mod checks;
mod comparison;
mod cycle;
mod diagnosis;
mod earnings;
mod entry;
mod estimate;
mod finding;
mod games;
mod objective;
mod packing;
mod page;
mod piece_loop;
mod plots;
mod policy;
mod record;
mod report;
mod search;
mod settings;
mod strategy;
#[cfg(test)]
mod tests;
mod text;
mod untested;
mod verdict;
mod way;

pub use self::changes::Change;
pub use self::diagnosis::Code;
pub use self::finding::Finding;
pub use self::report::Report;
pub use self::search::Balance;
pub use self::settings::{MaxPieces, Settings};
pub use self::verdict::Verdict;
