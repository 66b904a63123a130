//! Plays seeded games on two threads, and measures them: `cargo run --example dice`.

use tilewright_core::{Executor, Sample, Seed, ThreadExecutor};

/// Counts the throws of a die up to the first six. A seed always gives the same count.
fn throws_to_six(seed: Seed) -> f64 {
    let misses = (0..).take_while(|&throw| seed.for_move(throw).draw().below(6) != 5);
    1.0 + misses.count() as f64
}

fn main() {
    let executor: &dyn Executor = &ThreadExecutor::new(2);
    let throws = executor.map(10_000, |game, _| Ok(throws_to_six(Seed::from(game as u64))));
    println!("{:?}", Sample::of(&throws.expect("nothing cancels it")));
}
