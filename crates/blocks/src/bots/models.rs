//! The pattern players that come with the binary, and one that is loaded in their place.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use tilewright_core::{Invalid, read_text};

use crate::patterns::{PatternEvaluator, Player};
use crate::rules::{Rules, presets};

/// In the order of the presets. `versus` has the pieces and scoring of `modern`, and so its champion.
const FILES: [&str; 4] = [
    include_str!("../../assets/players/modern.txt"),
    include_str!("../../assets/players/classic.txt"),
    include_str!("../../assets/players/research.txt"),
    include_str!("../../assets/players/sz.txt"),
];
/// It plays only to survive, which serves best under rules that it was not bred for.
const ALL_ROUNDER: usize = 2;
const SZ: usize = 3;
/// That champion stacks before it clears, so it leads only in games of this many pieces or more.
const PIECES_TO_LEAD: u64 = 24;

static CHAMPIONS: LazyLock<[Arc<PatternEvaluator>; 4]> = LazyLock::new(|| {
    FILES
        .map(|file| PatternEvaluator::new(&Player::read(file).expect("a champion is whole")).into())
});

/// The pattern player that has been loaded. The default has one for each preset.
#[derive(Default)]
pub struct Models(Option<Arc<PatternEvaluator>>);

impl Models {
    /// Whether a file that starts with these bytes claims to be a pattern player.
    pub fn is_player_file(start_of_file: &[u8]) -> bool {
        let word = Player::KIND.name;
        read_text(start_of_file).is_ok_and(|text| text.contains(word))
    }

    /// Under rules like `sz`, the bred champion clears several times what features do.
    pub(crate) fn unbeaten_champion(rules: &Rules) -> Option<Arc<PatternEvaluator>> {
        let (set, (_, sz)) = (&rules.set, presets().nth(SZ)?);
        let is_alike =
            (&set.pieces, &set.scoring, set.width) == (&sz.pieces, &sz.scoring, sz.width);
        let is_long = set.max_pieces.is_none_or(|most| most.get() >= PIECES_TO_LEAD);
        (is_alike && is_long).then(|| CHAMPIONS[SZ].clone())
    }

    /// The loaded player; or else the champion of the preset with these pieces and this scoring.
    pub(crate) fn player_for(&self, Rules { set, .. }: &Rules) -> Arc<PatternEvaluator> {
        self.0.clone().unwrap_or_else(|| {
            let alike = presets()
                .position(|(_, own)| own.pieces == set.pieces && own.scoring == set.scoring);
            CHAMPIONS[alike.unwrap_or(ALL_ROUNDER)].clone()
        })
    }
}

impl tilewright_core::Models for Models {
    fn add_within(&mut self, file: impl Read, max_bytes: usize) -> Result<&'static str, Invalid> {
        let text = read_text(file).map_err(|error| Invalid::malformed(error.to_string()))?;
        let player = Player::read(&text)?;
        if PatternEvaluator::BYTES > max_bytes {
            return Err(Invalid::too_large("the model takes more memory than there is room for"));
        }
        match self.0.replace(PatternEvaluator::new(&player).into()) {
            None => Ok("patterns"),
            Some(_) => Err(Invalid::request("only one player can be loaded, and this is a second")),
        }
    }

    fn bytes_in_memory(&self) -> usize {
        self.0.as_ref().map_or(0, |_| PatternEvaluator::BYTES)
    }
}
