//! What a balance test is asked.

use serde::{Deserialize, Serialize};
use tilewright_blocks::{RuleSet, Rules, WrittenRules};
use tilewright_core::{Bounded, Invalid, scramble};

use super::games::Games;

/// The length of a test's games.
pub type MaxPieces = Bounded<10, 2_000>;

const DEFAULT_PIECES: MaxPieces = MaxPieces::of::<200>();

/// What is tested, and against what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub(super) rules: RuleSet,
    pub(super) baseline: RuleSet,
    pub(super) max_pieces: MaxPieces,
    #[serde(with = "tilewright_core::as_text")]
    pub(super) seed: u64,
}

impl Settings {
    /// With no baseline, it is the preset that the rules change.
    pub fn new(
        rules: &WrittenRules,
        baseline: Option<&WrittenRules>,
        max_pieces: Option<MaxPieces>,
        seed: u64,
    ) -> Result<Self, Invalid> {
        let resolved = rules.resolve().map_err(|error| error.within("rules"))?;
        let baseline = baseline.map_or_else(|| rules.preset().resolve(), WrittenRules::resolve);
        let own_limit = resolved
            .set
            .max_pieces
            .and_then(|limit| MaxPieces::new(limit.get().min(MaxPieces::MAX)));
        Ok(Self {
            rules: resolved.set.clone(),
            baseline: baseline.map_err(|error| error.within("baseline"))?.set.clone(),
            max_pieces: max_pieces.or(own_limit).unwrap_or(DEFAULT_PIECES),
            seed,
        })
    }

    pub(super) fn has_changes(&self) -> bool {
        self.rules != self.baseline
    }

    /// The same game under the rules and under the baseline. Each purpose has its own.
    pub(super) fn games(&self, purpose: u64) -> [Games; 2] {
        [&self.rules, &self.baseline].map(|set| Games {
            rules: Rules::new(set.clone()).expect("the rules were checked"),
            max_pieces: self.max_pieces.get(),
            seed: self.seed_for(purpose),
            count: 1,
        })
    }

    pub(super) fn seed_for(&self, purpose: u64) -> u64 {
        scramble(scramble(!self.seed).wrapping_add(purpose))
    }
}
