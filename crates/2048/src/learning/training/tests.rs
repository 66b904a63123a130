use std::sync::atomic::{AtomicU32, Ordering};

use tilewright_core::{Models as _, ThreadExecutor};

use super::formation::{large_tiles, misplaced};
use super::*;
use crate::bitboard::Bitboard;
use crate::learning::tests::mean_score;
use crate::tests::board;
use crate::{Models, Rules};

#[test]
fn training_learns_and_its_checkpoint_and_model_keep_that() {
    let mean = |played: TrainingStats| played.total_score / played.games;
    let train = |trainer: &mut Trainer, episodes: u32| {
        let left = AtomicU32::new(episodes);
        trainer.train(&ThreadExecutor::new(1), 1, 1.0, &|| left.fetch_sub(1, Ordering::Relaxed) > 1)
    };
    let checkpoint = |trainer: &mut Trainer| {
        let mut file = Vec::new();
        trainer.write_checkpoint(&mut file).unwrap();
        file
    };
    let mut trainer = Trainer::new(&Rules::STANDARD).unwrap();
    let first = train(&mut trainer, 300);
    train(&mut trainer, 20_000);
    let saved = checkpoint(&mut trainer);
    drop(trainer);

    let mut resumed = Trainer::read_checkpoint(&saved[..]).unwrap();
    assert!(checkpoint(&mut resumed) == saved);
    let later = train(&mut resumed, 3000);
    assert!(mean(later) > 3 * mean(first), "{first:?} {later:?}");

    let mut models = Models::default();
    assert_eq!(
        models.add(&resumed.pack(8_000_000, &ThreadExecutor::new(1))[..]).unwrap(),
        "learned"
    );
    let packed_mean = mean_score(&models, 100);
    assert!(3 * packed_mean > 2 * mean(later), "{packed_mean} {later:?}");
}

#[test]
fn a_network_is_trained_for_any_size_up_to_4x4() {
    let rules = |rows, cols| Rules { rows, cols, ..Rules::STANDARD };
    for (rows, cols) in [(2, 2), (3, 2), (4, 3)] {
        let mut trainer = Trainer::new(&rules(rows, cols)).unwrap();
        assert_eq!(trainer.rules(), rules(rows.min(cols), rows.max(cols)));
        assert!(trainer.train(&ThreadExecutor::new(1), 1, 1.0, &|| false).total_score > 0);
    }
    assert!(Trainer::new(&rules(4, 5)).is_err_and(|why| why.detail.contains("not 4×5")));
}

#[test]
fn large_tiles_belong_in_a_corner_block_in_order() {
    for (text, expected) in [
        ("2 256 4 2/0 0 0 0/0 0 0 0/0 0 0 0", 0),
        ("0 0 0 0/0 0 0 2048/0 0 512 4096/0 0 1024 16384", 0),
        ("16384 8192 4096 2048/0 0 0 0/0 0 0 0/0 0 0 0", 1),
        ("2048 8192 2048 0/0 0 0 0/0 0 0 0/0 0 0 0", 2),
    ] {
        assert_eq!(misplaced(large_tiles(Bitboard::of(&board(text)).unwrap())), expected, "{text}");
    }
}
