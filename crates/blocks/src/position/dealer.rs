//! Which piece comes next.

use tilewright_core::{Draw, GameRng};

use crate::grid::cells::ones;
use crate::grid::piece::PieceId;
use crate::rules::{Randomizer, Rules};

#[derive(Clone, Copy, Debug)]
pub struct Dealer {
    /// The pieces left in the bag, a bit each. An empty bag is refilled by the next draw.
    pub bag: u64,
    pub last: Option<PieceId>,
    /// How many pieces the game has had. Chance is keyed by this, so one seed deals one sequence,
    /// whenever hold is used.
    pub dealt: u64,
}

impl Dealer {
    /// The pieces that can come next, a bit each.
    pub fn possible(&self, rules: &Rules) -> u64 {
        rules.dealable(self.bag)
    }

    pub fn draw(&mut self, rules: &Rules, rng: &mut GameRng) -> PieceId {
        let possible = self.possible(rules);
        let [first, second] = rng.draws_of_deal(self.dealt);
        let pick = |draw: Draw| {
            let place = ones(possible).nth(draw.below(possible.count_ones() as usize));
            place.expect("the draw is below the count") as PieceId
        };
        let piece = match pick(first) {
            repeat if rules.set.randomizer == Randomizer::Reroll && Some(repeat) == self.last => {
                pick(second)
            }
            piece => piece,
        };
        self.take(rules, piece).expect("it was drawn from the possible ones")
    }

    /// Deals that piece, unless the bag has given it already.
    pub fn take(&mut self, rules: &Rules, piece: PieceId) -> Option<PieceId> {
        let possible = Some(self.possible(rules)).filter(|possible| possible >> piece & 1 == 1)?;
        if rules.set.randomizer == Randomizer::Bag {
            self.bag = possible ^ (1 << piece);
        }
        (self.last, self.dealt) = (Some(piece), self.dealt + 1);
        Some(piece)
    }
}
