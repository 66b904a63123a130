//! The ways of playing that a balance test sets against each other.

use serde::Serialize;
use tilewright_blocks::patterns::Player;
use tilewright_blocks::{Bot, Preferences, Style};

use super::adapted_expert::AdaptedExpert;
use super::cycle::Cycle;
use super::piece_loop::PieceLoop;
use super::policy::Policy;
use crate::evolution::{Evolution, Trial};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Bred under the rules on test.
    Bred,
    BredForBaseline,
    /// Bred under the rules on test, with only a few patterns.
    FewPatterns,
    Cycle,
    PieceLoop,
    /// A search with built-in weights. It keeps a weak run from making the simple ones look good.
    Expert,
    /// The same search, with weights that were fitted to the rules on test.
    Adapted,
    AdaptedForBaseline,
}

impl Kind {
    pub fn is_simple(self) -> bool {
        matches!(self, Self::FewPatterns | Self::Cycle | Self::PieceLoop)
    }

    /// The name of the strategy of this kind that has that number.
    pub fn name(self, number: usize) -> String {
        match self {
            Self::Bred => format!("bred {number}"),
            Self::BredForBaseline => format!("baseline {number}"),
            Self::FewPatterns => format!("few patterns {number}"),
            Self::Cycle => "fixed cycle".into(),
            Self::PieceLoop => "piece loop".into(),
            Self::Expert => format!("expert {number}"),
            Self::Adapted => format!("adapted {number}"),
            Self::AdaptedForBaseline => format!("baseline adapted {number}"),
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Strategy {
    pub kind: Kind,
    pub description: String,
    /// Of a bred player, under the rules that it was bred for.
    pub curve: Vec<Trial>,
    #[serde(skip)]
    pub policy: Policy,
}

impl Strategy {
    fn new(kind: Kind, description: String, policy: Policy) -> Self {
        Self { kind, description, curve: Vec::new(), policy }
    }

    pub fn bred(kind: Kind, run: &Evolution) -> Self {
        let champion = run.champion();
        let whose = if kind == Kind::Bred { "these rules" } else { "the baseline" };
        let description = match kind {
            Kind::FewPatterns => in_words(&champion),
            _ => format!("play by {} patterns, bred for {whose}", champion.patterns().len()),
        };
        Self {
            kind,
            description,
            curve: run.curve().to_vec(),
            policy: Policy::Bred(Bot::from(&champion)),
        }
    }

    pub fn cycle(cycle: &Cycle) -> Self {
        Self::new(Kind::Cycle, cycle.to_string(), Policy::Cycle(cycle.clone()))
    }

    pub fn piece_loop(own: &PieceLoop) -> Self {
        Self::new(Kind::PieceLoop, own.to_string(), Policy::PieceLoop(own.clone()))
    }

    pub fn expert(style: Style) -> Self {
        let aim = match style {
            Style::Attack => "play for attack",
            Style::Score => "play for the clears and T-spins that pay best",
            Style::ScoreWithoutSpins => "play for clears of four rows",
            Style::AnyClear => "play for the clears that pay best",
            Style::Survival => "keep the stack low",
        };
        Self::new(
            Kind::Expert,
            format!("search ahead, and {aim}"),
            Policy::Expert(Preferences::of(style)),
        )
    }

    pub fn adapted(expert: &AdaptedExpert) -> Self {
        let (kind, whose) = match expert.is_for_baseline {
            true => (Kind::AdaptedForBaseline, "the baseline"),
            false => (Kind::Adapted, "these rules"),
        };
        let description = format!(
            "search ahead, with weights tuned for {} under {whose}",
            expert.objective.noun()
        );
        Self::new(kind, description, Policy::Expert(expert.preferences))
    }
}

/// A few patterns, in words that a reader can draw.
fn in_words(player: &Player) -> String {
    let words = player
        .patterns()
        .map(|(pattern, weight)| format!("{weight:+} × `{}`", pattern.rows().join("/")));
    format!(
        "make the move with the highest {} {:+} × its height, where `#` is filled, `.` is empty, `?` is either and `/` parts rows",
        words.collect::<Vec<_>>().join(" "),
        player.height_weight()
    )
}
