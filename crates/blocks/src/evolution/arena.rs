//! Games under some rules, as a pattern player meets them. Every rule stays on this side.

use std::sync::Arc;

use tilewright_core::{Game, SearchControl, Seed, Stopped};

use crate::Blocks;
use crate::patterns::{self, Chooser};
use crate::position::options::Options;
use crate::rules::Rules;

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
        let (mut options, mut pieces) = (Options::default(), 0);
        while pieces < self.max_pieces && !game.is_over() {
            options.list(&game.situation);
            let Some(place) = choose(&game.situation.field.0, &options.fields) else { break };
            let (placement, use_hold) = options.get(place);
            game.play_unchecked(placement, use_hold, &mut rng);
            pieces += 1;
            if pieces.is_multiple_of(PIECES_BETWEEN_CHECKS) && !control.proceed() {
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
