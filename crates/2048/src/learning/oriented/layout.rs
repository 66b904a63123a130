//! Which weights a board looks up.

use std::array::from_fn;

use super::codes::DigitTable;
use super::tuples::{FIRST_INDICES, GROUPS, Indices, Tuples};
use crate::bitboard::Bitboard;
use crate::shape::Shape;

/// A board is seen as the image that has the most of its tiles' mass on the heaviest cells. The
/// mass grows steeply, so the large tiles decide, and a position's moves are all seen the same way.
pub const TILE_MASS: [u8; 16] = [0, 0, 0, 0, 1, 1, 2, 4, 8, 16, 28, 46, 70, 100, 140, 190];
const CELL_WEIGHTS: [u8; 16] = [12, 9, 6, 1, 7, 5, 4, 0, 2, 1, 0, 0, 0, 0, 0, 0];

pub struct Layout {
    pub shape: Shape,
    pub(super) digits: DigitTable,
    #[cfg(target_arch = "x86_64")]
    pub(super) shuffles: super::avx2::Shuffles,
    /// For each symmetry, the weight of the cell to which it takes each cell.
    pub(super) cell_weights: [[u8; 16]; 8],
    /// For each symmetry, the cell that it takes to each cell.
    pub(super) sources: [[u8; 16]; 8],
}

impl Layout {
    pub fn new(shape: Shape) -> Self {
        let mut sources = [from_fn(|cell| cell as u8); 8];
        let mut cell_weights = [[0; 16]; 8];
        for symmetry in 0..8 {
            for tile in shape.empty_cells(Bitboard(0)) {
                let cell_of = |tile: u64| tile.trailing_zeros() as usize / 4;
                let (from, to) = (cell_of(tile), cell_of(shape.image(Bitboard(tile), symmetry).0));
                sources[symmetry][to] = from as u8;
                cell_weights[symmetry][from] = CELL_WEIGHTS[to];
            }
        }
        Self {
            shape,
            digits: DigitTable::new(),
            #[cfg(target_arch = "x86_64")]
            shuffles: super::avx2::shuffles(Tuples::of(shape)),
            cell_weights,
            sources,
        }
    }

    pub(super) fn indices(&self, board: Bitboard) -> Indices {
        let masses: [u8; 16] = from_fn(|cell| TILE_MASS[usize::from(board.exponent(cell as u32))]);
        let scores = self.cell_weights.map(|weights| {
            weights.iter().zip(masses).map(|(&a, b)| u16::from(a) * u16::from(b)).sum::<u16>()
        });
        let best = scores.into_iter().fold(0, u16::max);
        let symmetry = self.break_tie(board, |symmetry| scores[symmetry] == best);
        let (image, digits) = (self.shape.image(board, symmetry), self.digits.of(board));
        let tuples = Tuples::of(self.shape);
        from_fn(|number| {
            let group = &GROUPS[number];
            from_fn(|lane| {
                let digit = |place| {
                    let exponent = image.exponent(tuples.cell(number, lane, place).into());
                    u32::from(digits[group.code as usize][usize::from(exponent)])
                };
                let places = (0..group.length).rev();
                FIRST_INDICES[number][lane]
                    + places.fold(0, |index, place| index * group.code.base() + digit(place))
            })
        })
    }

    /// By the images themselves, so that all of them have exactly one value.
    #[inline(never)]
    pub(super) fn break_tie(&self, board: Bitboard, is_best: impl Fn(usize) -> bool) -> usize {
        let tied = (0..8).filter(|&symmetry| is_best(symmetry));
        tied.min_by_key(|&symmetry| self.shape.image(board, symmetry).0).unwrap_or(0)
    }
}
