//! The games on which strategies are compared.

use std::sync::Arc;

use tilewright_blocks::{Blocks, Rules};
use tilewright_core::{GameRng, Seed, scramble};

#[derive(Clone)]
pub struct Games {
    pub rules: Arc<Rules>,
    /// Each game is stopped after this many.
    pub max_pieces: u64,
    /// That of the first game; the others count up from it.
    pub seed: u64,
    pub count: usize,
}

impl Games {
    pub fn rng(&self, game: usize) -> GameRng {
        Seed::from(self.seed.wrapping_add(game as u64)).for_start()
    }

    pub fn start(&self, game: usize) -> (Blocks, GameRng) {
        let mut rng = self.rng(game);
        (Blocks::standard(self.rules.clone(), &mut rng), rng)
    }

    pub fn first(&self, count: usize) -> Self {
        Self { count, ..self.clone() }
    }

    /// Other games, for that round of a search.
    pub fn of_round(&self, round: u64) -> Self {
        Self { seed: scramble(scramble(self.seed).wrapping_add(round)), ..self.clone() }
    }

    /// The same seeds.
    pub fn under(&self, rules: &Arc<Rules>) -> Self {
        Self { rules: rules.clone(), ..self.clone() }
    }
}
