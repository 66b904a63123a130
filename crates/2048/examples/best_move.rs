//! Prints the best move of a board: `cargo run --example best_move`.

use std::time::Duration;

use tilewright_2048::{Board, Bot, Budget, Invalid};

fn main() -> Result<(), Invalid> {
    let board: Board = "2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8".parse()?;
    let analysis = Bot::default().analyze(&board, Budget::Time(Duration::from_millis(10)));
    println!("{:?}", analysis.best_move());
    Ok(())
}
