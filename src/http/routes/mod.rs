//! The handlers, and the description of each route.

pub mod batch;
pub mod blocks;
pub mod challenges;
pub mod explorer;
pub mod fallback;
pub mod frames;
pub mod games;
pub mod jobs;
pub mod lists;
pub mod macroxue;
pub mod metrics;
pub mod models;
pub mod page;
pub mod paging;
pub mod per_game;
pub mod players;
pub mod probes;
pub mod solver;
