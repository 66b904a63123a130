//! What Tilewright's games share, in plain synchronous Rust.
//!
//! A [`Game`] is a position for one player against chance, and a [`Bot`] ranks its moves within a
//! [`Budget`]. A [`Seed`] fixes the chance of a game, and a [`Replay`] records it. A search asks its
//! [`SearchControl`] whether to go on, and longer work is spread over an [`Executor`].
//!
//! The `conformance` feature adds the checks that every game runs in its tests.
//! The `schema` feature adds OpenAPI schemas, through utoipa.

#![warn(missing_docs)]

pub mod as_text;
mod bot_info;
mod bounded;
mod budget;
#[cfg(feature = "conformance")]
pub mod conformance;
mod control;
mod executor;
mod game;
mod invalid;
mod json;
mod limiter;
mod log;
mod model_file;
mod model_set;
mod models;
mod playout;
mod processor;
mod replay;
mod rng;
mod rng_lanes;
mod run_length;
#[cfg(feature = "schema")]
mod schema;
mod search_report;
mod statistics;
mod storable;
mod text;
mod timeline;
#[cfg(any(test, feature = "tune"))]
mod tuning;

pub use bot_info::BotInfo;
pub use bounded::Bounded;
pub use budget::{Budget, BudgetFields, Depth, Nodes, TimeMs};
pub use control::{HelperTask, Poller, SearchClock, SearchControl, SearchLimits};
pub use executor::{Executor, ThreadExecutor};
pub use game::{Analysis, Bot, Choice, Game, Illegal, Opening, Playout, ReplayReader};
pub use invalid::{Invalid, InvalidKind, Unresolved, quoted};
pub use json::{MAX_VALUES, limit_json_values, limit_values};
pub use limiter::{NodeLimiter, OnDepth, SearchResult, SearchStats, Stopped};
pub use log::{Entry, FIRST_MARKER, read_log};
pub use model_file::{ModelKind, read_array};
pub use model_set::ModelSet;
pub use models::{ModelHash, Models};
pub use playout::{Observer, for_each_seed};
pub use processor::with_best_instructions;
pub use replay::{Replay, ReplayResult};
pub use rng::{Draw, GameRng, Seed, fraction, scramble};
pub use rng_lanes::LeadingBits;
pub use run_length::{Progress, Rounds, RunLength, Seconds};
pub use search_report::SearchReport;
pub use statistics::{Sample, share_interval};
pub use storable::Storable;
pub use text::{decoded, read_text};
pub use timeline::{ChanceSource, Timeline};
#[cfg(feature = "tune")]
pub use tuning::Plan;
