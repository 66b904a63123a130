//! Prints the best placement of a piece: `cargo run --example best_placement`.

use std::time::Duration;

use tilewright_blocks::{Bot, Budget, Invalid, Query};

fn main() -> Result<(), Invalid> {
    let position = Query::new("##......../#...######/##.#######", "T", "IOS").checked()?;
    let analysis = Bot::default().analyze(&position, Budget::Time(Duration::from_millis(10)));
    println!("{:?}", analysis.best_move());
    Ok(())
}
