use proptest::prelude::*;
use tilewright_core::conformance::seeded;

use super::*;
use crate::tests::board;

fn indices(text: &str) -> Indices {
    let board = board(text);
    let shape = Shape::new(board.rows(), board.cols()).unwrap();
    Layout::new(shape).indices(shape.embed(&board).unwrap())
}

/// If this fails, mend the code and not the test.
#[test]
fn a_model_of_version_2_means_the_same_in_every_release() {
    // Turned, its top two rows are 4096 512 256 2 and 256 128 16 0, and its third is 4 8 0 0.
    let found = indices("0 0 0 0/0 0 8 4/0 16 128 256/2 256 512 4096");
    assert_eq!([found[0][0], found[0][1], found[0][2]], [987_784, 1_871_840, 2_784_230]);
    assert_eq!(found[4][..2], [32_009_871, 32_017_840]);
    assert_eq!(found[6][0], 32_160_000 + u32::from_str_radix("654431", 7).unwrap());
    let all = found
        .as_flattened()
        .iter()
        .fold(0, |hash, &index| tilewright_core::scramble(hash ^ u64::from(index)));
    assert_eq!(all, 2_268_581_760_456_598_541);
}

#[test]
fn stages_that_differ_only_in_their_walls_share_weights() {
    assert_eq!(
        indices("16384 4096 1024 2/128 16 4 0/2 0 0 0/0 0 0 0"),
        indices("4096 2048 512 2/128 16 4 0/2 0 0 0/0 0 0 0")
    );
}

#[test]
fn all_images_of_a_board_have_the_same_weights_on_every_processor() {
    for (rows, cols) in [(4, 4), (3, 4), (3, 3), (2, 3)] {
        let layout = Layout::new(Shape::new(rows, cols).unwrap());
        proptest!(seeded(500), |(bits in any::<[u64; 2]>())| {
            // The last has only small tiles, so its images tie.
            for board in [bits[0], bits[0] & bits[1], bits[0] | bits[1], bits[0] & 0x3333_3333_3333_3333] {
                let board = layout.shape.unwalled(Bitboard(board));
                let expected = layout.indices(board);
                for image in (0..8).map(|symmetry| layout.shape.image(board, symmetry)) {
                    let mut found = Indices::default();
                    locate(&layout, image, &mut found);
                    prop_assert_eq!((found, layout.indices(image)), (expected, expected));
                }
            }
        });
    }
}
