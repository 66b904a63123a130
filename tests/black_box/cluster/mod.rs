//! Several nodes on one PostgreSQL. `.ci/with-postgres cargo test -- --ignored` runs these.

mod bots;
mod connections;
mod games;
mod jobs;
mod outages;
mod proxy;

use crate::harness::{Postgres, Server};

/// Two nodes, started at the same moment on an empty database.
fn cluster(flags: &[&str]) -> ([Server; 2], Postgres) {
    let database = Postgres::fresh();
    let nodes = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| Server::on(&database.url(), flags)))
            .map(|start| start.join().unwrap())
    });
    (nodes, database)
}
