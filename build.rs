//! The migrations and the page are embedded by macros, which cannot tell Cargo that a new file matters.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
    // A debug build reads the page from disk.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=assets/web");
    }
}
