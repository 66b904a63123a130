mod connections;
mod games;
mod jobs;
#[path = "../../../tests/black_box/harness/postgres.rs"]
#[allow(dead_code, reason = "the black-box tests use the rest")]
mod postgres;
mod support;
mod upkeep;
mod work;
