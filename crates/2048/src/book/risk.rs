//! The chance of missing a goal.

use crate::Rules;
use crate::bitboard::Bitboard;
use crate::search::Grid;

/// Books are solved for the standard odds of a 2 and a 4.
const ODDS: [f32; 2] =
    [1.0 - Rules::STANDARD.four_probability as f32, Rules::STANDARD.four_probability as f32];

/// A risk in 16 bits. It holds the square root, which tells small risks apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackedRisk(pub u16);

impl PackedRisk {
    pub const NONE: Self = Self(0);
    pub const CERTAIN: Self = Self(u16::MAX);
}

impl From<f32> for PackedRisk {
    #[inline(always)]
    fn from(risk: f32) -> Self {
        Self((risk.sqrt() * f32::from(u16::MAX) + 0.5) as u16)
    }
}

impl From<PackedRisk> for f32 {
    #[inline(always)]
    fn from(PackedRisk(root): PackedRisk) -> Self {
        (f32::from(root) / f32::from(u16::MAX)).powi(2)
    }
}

/// Each position that can follow a slide, with its layer and its chance.
#[inline(always)]
pub fn spawns(after: &Bitboard, layer: usize) -> impl Iterator<Item = (Bitboard, usize, f32)> {
    let cells = after.empty_count() as f32;
    after.after_spawns().flat_map(move |[two, four]| {
        [(two.grid, layer + 1, ODDS[0] / cells), (four.grid, layer + 2, ODDS[1] / cells)]
    })
}
