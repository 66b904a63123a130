//! The ways in which a move can earn.

use std::fmt;

use serde::{Serialize, Serializer};
use tilewright_blocks::{Clear, Points, Spin};

/// A way of earning that a player can aim for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// With its back-to-back bonus. Spins that clear nothing are all one way.
    Clear {
        spin: Spin,
        rows: u8,
    },
    Combo,
    PerfectClear,
    PerPiece,
    /// The bonus alone, which the clears count too.
    BackToBack,
}

impl Way {
    pub fn plain(rows: u8) -> Self {
        Self::Clear { spin: Spin::None, rows }
    }

    /// What a move earned in each way, leaving out those in which it earned nothing.
    pub fn split((clear, points): (Clear, Points)) -> impl Iterator<Item = (Self, u64)> {
        let spin = match clear.spin {
            // Past the end of its list, a spin is paid as a plain clear.
            _ if points.rows > 0 => Spin::None,
            Spin::Mini if clear.rows == 0 => Spin::Full,
            spin => spin,
        };
        [
            (
                Self::Clear { spin, rows: clear.rows },
                points.rows + points.spin + points.back_to_back,
            ),
            (Self::Combo, points.combo),
            (Self::PerfectClear, points.perfect_clear),
            (Self::PerPiece, points.per_piece),
            (Self::BackToBack, points.back_to_back),
        ]
        .into_iter()
        .filter(|&(_, earned)| earned > 0)
    }

    /// Whether it is one of the ways whose shares add up to 1.
    pub fn is_disjoint(self) -> bool {
        self != Self::BackToBack
    }

    pub fn clears_rows(self) -> bool {
        !matches!(self, Self::Clear { rows: 0, .. } | Self::PerPiece)
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Clear { spin: Spin::None, .. } => "rows",
            Self::Clear { spin: Spin::Mini, .. } => "mini_spin",
            Self::Clear { spin: Spin::Full, .. } => "spin",
            Self::Combo => "combo",
            Self::PerfectClear => "perfect_clear",
            Self::PerPiece => "per_piece",
            Self::BackToBack => "back_to_back",
        }
    }
}

impl Serialize for Way {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Clear { rows, .. } => {
                serializer.collect_str(&format_args!("{}_{rows}", self.key()))
            }
            _ => serializer.serialize_str(self.key()),
        }
    }
}

/// As the subject of a sentence, in the plural.
impl fmt::Display for Way {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&match *self {
            Self::Clear { rows: 0, .. } => "spins that clear nothing".into(),
            Self::Clear { spin: Spin::None, rows } => format!("{rows}-row clears"),
            Self::Clear { spin: Spin::Mini, rows } => format!("{rows}-row mini spins"),
            Self::Clear { spin: Spin::Full, rows } => format!("{rows}-row spins"),
            Self::Combo => "combos".into(),
            Self::PerfectClear => "perfect clears".into(),
            Self::PerPiece => "bare placements".into(),
            Self::BackToBack => "back-to-back bonuses".into(),
        })
    }
}
