use crate::Board;
use crate::bitboard::Bitboard;
use crate::board::tile_value;
use crate::search::Evaluator;

/// Runs from the top left along the first row, back along the second, and so on, adding tiles
/// until a cell is empty or larger than the one before.
pub struct Snake;

fn length(path: impl Iterator<Item = u8>) -> f64 {
    let (mut sum, mut previous) = (0, u8::MAX);
    for exponent in path {
        if exponent == 0 || exponent > previous {
            break;
        }
        sum += tile_value(exponent);
        previous = exponent;
    }
    sum as f64
}

impl Evaluator<Board> for Snake {
    fn score(&self, board: &Board) -> f64 {
        let last = board.cols() - 1;
        length(board.each_row().enumerate().flat_map(|(number, row)| {
            (0..=last).map(move |step| row[if number % 2 == 0 { step } else { last - step }])
        }))
    }
}

impl Evaluator<Bitboard> for Snake {
    #[inline]
    fn score(&self, board: &Bitboard) -> f64 {
        const PATH: [u8; 16] = [0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];
        length(PATH.iter().map(|cell| (board.0 >> (4 * cell)) as u8 & 0xf))
    }
}
