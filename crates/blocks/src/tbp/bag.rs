//! What a front end's randomizer can deal next.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::grid::piece::PieceId;
use crate::rules::Rules;

type Counts = BTreeMap<String, u32>;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Written {
    SevenBag { bag_state: Vec<String> },
    GeneralBag { current_bag: Counts, filled_bag: Counts },
}

/// A count for each piece. Any other randomizer is an empty bag, from which any piece may come.
#[derive(Default)]
pub struct Bag {
    left: Vec<u32>,
    filled: Vec<u32>,
}

impl Bag {
    pub fn read(written: &Value, rules: &Rules) -> Self {
        let each = |count: &dyn Fn(&str) -> u32| {
            rules.pieces.iter().map(|piece| count(&piece.name)).collect()
        };
        let listed = |counts: Counts| each(&|name| counts.get(name).copied().unwrap_or(0));
        match Written::deserialize(written) {
            Ok(Written::SevenBag { bag_state }) => Self {
                left: each(&|name| bag_state.iter().any(|own| own == name).into()),
                filled: each(&|_| 1),
            },
            Ok(Written::GeneralBag { current_bag, filled_bag }) => {
                Self { left: listed(current_bag), filled: listed(filled_bag) }
            }
            Err(_) => Self::default(),
        }
    }

    pub fn take(&mut self, piece: PieceId) {
        self.left = self.next().into();
        if let Some(count) = self.left.get_mut(usize::from(piece)) {
            *count = count.saturating_sub(1);
        }
    }

    /// The pieces that can come next, a bit each.
    pub fn possible(&self) -> u64 {
        self.next().iter().enumerate().map(|(piece, &count)| u64::from(count > 0) << piece).sum()
    }

    fn next(&self) -> &[u32] {
        if self.left.iter().any(|&count| count > 0) { &self.left } else { &self.filled }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_bag_empties_and_is_filled_again() {
        let rules = crate::tests::rules(json!("modern"));
        let general = json!({ "type": "general_bag", "current_bag": { "I": 2 }, "filled_bag": { "O": 1, "T": 3 } });
        for (written, dealt, expected) in [
            (
                json!({ "type": "seven_bag", "bag_state": ["I", "T"] }),
                [0, 2, 1],
                [0b100, 0b111_1111, 0b111_1101],
            ),
            (general, [0, 0, 1], [0b1, 0b110, 0b100]),
            (json!({ "type": "uniform" }), [0, 1, 2], [0; 3]),
        ] {
            let mut bag = Bag::read(&written, &rules);
            let possible = dealt.map(|piece| {
                bag.take(piece);
                bag.possible()
            });
            assert_eq!(possible, expected);
        }
    }
}
