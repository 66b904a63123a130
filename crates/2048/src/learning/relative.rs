//! Relative tiles. What a large tile is worth matters little; its rank among the others matters a
//! great deal. Exponents up to 6 stay as they are. Larger ones are renumbered upwards from there,
//! with each run of absent exponents shrunk to one.

use crate::Board;
use crate::bitboard::Bitboard;

pub const FIRST_LARGE: u32 = 7;
/// The sets of large exponents that a bitboard can hold.
const SETS: usize = 1 << (16 - FIRST_LARGE);

/// For a set of large exponents, the rank of each exponent.
pub static RANKS: [[u8; 16]; SETS] = {
    let (mut table, mut set) = ([[0; 16]; SETS], 0);
    while set < SETS {
        table[set] = ranks((set as u64) << FIRST_LARGE, 0);
        set += 1;
    }
    table
};

/// The rank of each exponent in the set `present`. The first `closed` gaps shrink to nothing.
const fn ranks<const EXPONENTS: usize>(present: u64, mut closed: u8) -> [u8; EXPONENTS] {
    let present = present | ((1 << FIRST_LARGE) - 1);
    let (mut ranks, mut rank, mut exponent) = ([0; EXPONENTS], 0, 1);
    while exponent < EXPONENTS {
        if present >> exponent & 1 == 1 {
            let follows_gap = present >> (exponent - 1) & 1 == 0;
            rank += if follows_gap && closed == 0 { 2 } else { 1 };
            closed = closed.saturating_sub(follows_gap as u8);
            ranks[exponent] = rank;
        }
        exponent += 1;
    }
    ranks
}

/// A 4×4 board of ranks, laid out as a bitboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relative(pub u64);

impl From<Bitboard> for Relative {
    #[inline(always)]
    fn from(board: Bitboard) -> Self {
        let cells = board.exponents().map(usize::from);
        let present = cells.clone().fold(0, |set, exponent| set | 1 << exponent);
        let ranks = &RANKS[present >> FIRST_LARGE];
        Self(cells.rfold(0, |bits, exponent| bits << 4 | u64::from(ranks[exponent])))
    }
}

/// A board of any tiles, with ranks that fit a bitboard.
///
/// Ranks can pass 15 once there is a 65536. Gaps are then closed from below, and if that is not
/// enough, which takes ten different large tiles, the largest ones share the top rank.
pub fn ranked(board: &Board) -> Board {
    let present = board.exponents().iter().fold(0_u64, |set, &exponent| set | 1 << exponent);
    let excess = ranks::<64>(present, 0)[present.ilog2() as usize].saturating_sub(15);
    let (ranks, mut ranked) = (ranks::<64>(present, excess), *board);
    ranked.exponents_mut().iter_mut().for_each(|cell| *cell = ranks[usize::from(*cell)].min(15));
    ranked
}
