//! A played game as a fumen.

use tilewright_core::{Game, Invalid};

use crate::notation::{FUMEN_ROWS, Pages};
use crate::{Blocks, Step};

impl Blocks {
    /// A page for each of the steps that were taken from here, and one for the field that they left.
    pub fn fumen_of(&self, steps: impl IntoIterator<Item = Step>) -> Result<String, Invalid> {
        let (mut game, rules) = (self.clone(), self.rules());
        let pages = Pages::new(rules.width).filter(|_| rules.height <= FUMEN_ROWS);
        let mut pages = pages.ok_or_else(|| {
            Invalid::request(format!(
                "a fumen is 10×{FUMEN_ROWS}, and cannot show a field of {}×{}",
                rules.width, rules.height
            ))
        })?;
        for step in steps {
            let (before, hand) = (game.picture.clone(), &game.observation.hand);
            let piece = hand.piece_for(step.action.use_hold);
            game.apply(step).map_err(|why| Invalid::request(why.0))?;
            pages.add(&before, rules.piece(piece.expect("the step was legal")), step.action.cells);
        }
        Ok(pages.finish(&game.picture))
    }
}
