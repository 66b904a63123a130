//! Games under some rules, as a pattern player meets them. Every rule stays on this side.

use std::sync::Arc;

use tilewright_blocks::Blocks;
use tilewright_blocks::Rules;
use tilewright_blocks::patterns::{self, Chooser};
use tilewright_core::{Game, SearchControl, Seed, Stopped};

/// About a third of a millisecond.
const PIECES_BETWEEN_CHECKS: u64 = 128;

pub struct Arena {
    pub rules: Arc<Rules>,
    pub max_pieces: u64,
}

impl Arena {
    /// The game's end, and how many pieces it took.
    pub fn finish(
        &self,
        seed: u64,
        choose: Chooser,
        control: &dyn SearchControl,
    ) -> Result<(Blocks, u64), Stopped> {
        let mut rng = Seed::from(seed).for_start();
        let mut game = Blocks::standard(self.rules.clone(), &mut rng);
        let mut pieces = 0;
        loop {
            let wanted = PIECES_BETWEEN_CHECKS.min(self.max_pieces - pieces);
            let placed = game.play_by_afterstates(wanted, &mut rng, &mut *choose).expanded;
            pieces += placed;
            if placed < PIECES_BETWEEN_CHECKS {
                break;
            }
            if !control.proceed() {
                return Err(Stopped);
            }
        }
        Ok((game, pieces))
    }
}

impl patterns::Arena for Arena {
    fn play(
        &self,
        seed: u64,
        choose: Chooser,
        control: &dyn SearchControl,
    ) -> Result<u64, Stopped> {
        self.finish(seed, choose, control).map(|(game, _)| game.score())
    }
}
