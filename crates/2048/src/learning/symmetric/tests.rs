use proptest::prelude::*;
use tilewright_core::conformance::seeded;

use super::*;
use crate::learning::Network;
use crate::search::Evaluator;
use crate::tests::{NETWORK_V1, board};

/// If this fails, mend the code and not the test.
#[test]
fn a_model_of_version_1_means_the_same_in_every_release() {
    let network = Network::read(NETWORK_V1, usize::MAX).unwrap();
    for (text, expected) in [
        ("512 256 64 8/4 32 16 2/0 4 2 0/0 0 0 0", 0.393676),
        ("65536 1024 8 4/16 4 8 2/4 32 2 4/2 8 4 0", 0.126839),
    ] {
        let value = network.score(&board(text));
        assert!((value - expected).abs() < 2e-6, "{value} for {text}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn this_processors_path_finds_the_same_weights_as_the_portable_one(bits in any::<[u64; 2]>()) {
        for board in [bits[0], bits[0] & bits[1], bits[0] | bits[1]].map(Bitboard) {
            let mut found = LongIndices::default();
            locate(board, &mut found);
            prop_assert_eq!(found, long_indices(board.into()));
        }
    }
}
