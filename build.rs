//! Tells Cargo what the macros that embed files cannot, and explains a build that is about to fail.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=migrations");
    // A debug build reads the page from disk.
    if var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=assets/web");
    }

    // `.cargo/config.toml` sets SQLX_OFFLINE in a checkout. `cargo install --git` does not read it,
    // and a package has no other way to set a variable for its dependencies.
    let is_offline =
        var("SQLX_OFFLINE").is_ok_and(|value| value == "1" || value.eq_ignore_ascii_case("true"));
    if !is_offline && var("DATABASE_URL").is_ok_and(|url| !url.is_empty()) {
        println!(
            "cargo::error=DATABASE_URL is set, so the job queue's crates would check their SQL against \
             that database and fail to compile. Run this again with SQLX_OFFLINE=true."
        );
    }
}
