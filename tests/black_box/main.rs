//! Tests of the real binary, over real sockets. They are one program so that they link once.

mod access;
mod blocks;
mod blocks_commands;
mod both_games;
mod bots;
mod breeding;
mod challenges;
mod chances;
#[cfg(unix)]
mod cluster;
mod commands;
mod costs;
mod docs;
mod durability;
mod errors;
mod exact;
mod exposure;
mod games;
mod harness;
mod jobs;
mod learning;
mod matches;
mod observation;
mod players;
mod protocol;
mod races;
mod replays;
mod reviews;
mod signature;
mod solver;
mod solver_socket;
mod streams;
mod upgrades;
