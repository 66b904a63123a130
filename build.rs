//! The migrations are embedded by a macro, which cannot tell Cargo that a new file matters.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
}
