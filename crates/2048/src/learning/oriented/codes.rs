//! How a tuple sees a tile. What a large tile is worth matters little, so all the stages of a game
//! can share their weights.

use crate::bitboard::Bitboard;

/// The exponents from here up are large.
const FIRST_LARGE: usize = 7;
const LARGE_EXPONENTS: usize = 16 - FIRST_LARGE;

/// A way to give each exponent a digit.
#[derive(Clone, Copy)]
pub enum Code {
    /// Small tiles as they are, and large ones by their part in the next merge.
    Role,
    /// The order of the largest tiles, with all small ones alike.
    Order,
}

impl Code {
    pub const fn base(self) -> u32 {
        match self {
            Self::Role => WALL as u32 + 1,
            Self::Order => LARGEST as u32 + 1,
        }
    }
}

/// The least large tile that is on the board twice. Three alike are so rare that they are not told
/// apart from twins of their double.
const TWIN: u8 = 7;
/// The tile that the next large one to be made will merge with: a 128, or the double of the twins.
const NEXT: u8 = 8;
const WALL: u8 = 9;

const LARGEST: u8 = 6;
/// The fifth largest, and any large tile below it.
const LESSER: u8 = 2;

/// For each [`Code`], the digit of each exponent.
pub type Digits = [[u8; 16]; 2];

/// By the twins' exponent, and then by the set of large exponents on the board.
pub struct DigitTable(Vec<Digits>);

impl DigitTable {
    pub fn new() -> Self {
        let sets = || 0..1 << LARGE_EXPONENTS;
        let twins = FIRST_LARGE..=16;
        Self(twins.flat_map(|twin| sets().map(move |set| digits(set, twin))).collect())
    }

    #[inline(always)]
    pub fn of(&self, board: Bitboard) -> &Digits {
        let (mut sum, mut set) = (0, 0);
        for pair in board.0.to_le_bytes() {
            let [pair_sum, pair_set] = PAIRS[usize::from(pair)];
            (sum, set) = (sum + pair_sum, set | pair_set);
        }
        let twin = ((sum - set) | 1 << LARGE_EXPONENTS).trailing_zeros() as usize;
        &self.0[twin << LARGE_EXPONENTS | usize::from(set)]
    }
}

/// For two cells, the sum and the set of their large tiles, in units of the least large tile.
static PAIRS: [[u16; 2]; 256] = {
    let (mut pairs, mut cells) = ([[0; 2]; 256], 0);
    while cells < 256 {
        let (low, high) = (1 << (cells % 16) >> FIRST_LARGE, 1 << (cells / 16) >> FIRST_LARGE);
        pairs[cells] = [low + high, low | high];
        cells += 1;
    }
    pairs
};

/// `twin` is 16 if there are no twins.
fn digits(set: u16, twin: usize) -> Digits {
    let is_present = |exponent: usize| set >> (exponent - FIRST_LARGE) & 1 == 1;
    let role = |exponent| match exponent {
        ..FIRST_LARGE => exponent as u8,
        _ if exponent == twin => TWIN,
        _ if exponent == FIRST_LARGE || exponent == twin + 1 => NEXT,
        _ => WALL,
    };
    let order = |exponent| match exponent {
        ..FIRST_LARGE => u8::from(exponent > 0),
        _ => {
            let larger = (exponent + 1..16).filter(|&other| is_present(other)).count();
            LARGEST.saturating_sub(larger as u8).max(LESSER)
        }
    };
    [std::array::from_fn(role), std::array::from_fn(order)]
}
