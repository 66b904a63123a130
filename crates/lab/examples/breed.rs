//! Breeds a player for a game of only S and Z, and draws it: `cargo run --example breed`.

use tilewright_blocks::WrittenRules;
use tilewright_blocks::patterns::Recipe;
use tilewright_core::{Invalid, RunLength, ThreadExecutor};
use tilewright_lab::evolution::{Evolution, Settings};

fn main() -> Result<(), Invalid> {
    let rules = WrittenRules("sz".into()).resolve()?;
    let mut evolution = Evolution::new(Settings::new(&rules.set, None, (Recipe::Guided, None), 1));
    evolution.run(RunLength::Rounds(5), &ThreadExecutor::new(2), |_| Ok::<_, Invalid>(()))?;
    println!("{}", evolution.champion());
    Ok(())
}
