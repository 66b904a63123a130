use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use proptest::prelude::*;
use tilewright_core::conformance::seeded;
use tilewright_core::{
    Bot as _, Budget, Depth, Game, Models as _, Observer, Playout, SearchLimits, Seed,
    ThreadExecutor,
};

use super::locate::{locate_all, locate_long};
use super::logistic::logistic;
use super::model::{Model, STEP, Unpacked};
use super::relative::Relative;
use super::tuples::{ALL_WEIGHTS, LONG_TUPLES, LONG_WEIGHTS, all_indices, relocated};
use super::*;
use crate::bitboard::Bitboard;
use crate::search::Evaluator;
use crate::tests::{board, boards};
use crate::{Board, Bot, Models, Setup, Twenty48, WrittenBoard};

/// A briefly trained network, in a file of version 1 that every later release must read.
const NETWORK_V1: &[u8] =
    include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/network-v1.bin"));

fn ranks(text: &str) -> String {
    format!("{:016x}", Relative::from(&board(text)).0).chars().rev().collect()
}

fn network() -> &'static Network {
    static NETWORK: LazyLock<Network> =
        LazyLock::new(|| Network::read(NETWORK_V1, usize::MAX).unwrap());
    &NETWORK
}

#[test]
fn large_tiles_are_ranked_with_each_gap_shrunk_to_one() {
    assert_eq!(ranks("16384 8192 256 64/32 2 0 0/0 0 0 0/0 0 0 0"), "ba86510000000000");
    assert_eq!(ranks("131072 65536 256 64/32 2 0 0/0 0 0 0/0 0 0 0"), "ba86510000000000");
    assert_eq!(ranks("128 256 512 4/0 0 0 0/0 0 0 0/0 0 0 0"), "7892000000000000");
    // Gaps close from below until the ranks fit, and only then do tiles share one.
    assert_eq!(ranks("131072 32768 8192 2048/512 128 0 0/0 0 0 0/0 0 0 0"), "fdb9870000000000");
    assert_eq!(
        ranks("131072 65536 32768 16384/8192 4096 2048 1024/512 256 128 0/0 0 0 0"),
        "fffedcba98700000"
    );
}

#[test]
fn the_tuples_cover_their_cells_under_every_symmetry() {
    let cells =
        |index: u32, count| (0..count).map(|place| index >> (4 * place) & 0xf).collect::<Vec<_>>();
    let tuples = ["012345", "456789", "012456", "45689a", "0123", "0145", "4567", "4589", "569a"];
    for (number, (indices, tuple)) in
        all_indices(Relative(0xfedc_ba98_7654_3210)).iter().zip(tuples).enumerate()
    {
        let mut image: Vec<u32> = tuple.chars().map(|cell| cell.to_digit(16).unwrap()).collect();
        let mut expected = BTreeSet::new();
        for _ in 0..4 {
            image = image.iter().map(|cell| cell % 4 * 4 + 3 - cell / 4).collect();
            expected.extend([image.clone(), image.iter().map(|cell| cell ^ 3).collect()]);
        }
        let found = indices.iter().map(|&place| match number {
            ..LONG_TUPLES => cells(relocated(place), 6),
            _ => cells(place, 4),
        });
        assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{tuple}");
    }
}

#[test]
fn a_model_keeps_every_weight_and_refuses_one_outside_the_network() {
    let last = ALL_WEIGHTS as u32 - 1;
    let model = |weights| Model { four_probability: 0.3, weights };
    let extreme = model(vec![(0, i16::MIN), (1, -1), (257, 1), (512, 300), (last, i16::MAX)]);
    let read = |model: &Model, max_bytes| Unpacked::read(&model.to_bytes()[..], max_bytes);
    let unpacked = read(&extreme, Unpacked::BYTES).unwrap();
    assert!(extreme.weights.iter().all(|&(index, weight)| weight_at(&unpacked, index) == weight));
    assert_eq!(weight_at(&unpacked, 2), 0);
    assert!(
        read(&model(vec![(last + 1, 1)]), usize::MAX)
            .is_err_and(|why| why.detail.contains("do not fit"))
    );
    assert!(
        read(&extreme, Unpacked::BYTES - 1)
            .is_err_and(|why| why.kind == tilewright_core::InvalidKind::TooLarge)
    );
}

fn weight_at(Unpacked { long, short }: &Unpacked, index: u32) -> i16 {
    let place = relocated(index) as usize;
    *long.as_slice().get(place).unwrap_or_else(|| &short[place - LONG_WEIGHTS])
}

/// If this fails, mend the code and not the test.
#[test]
fn a_model_of_version_1_means_the_same_in_every_release() {
    for (text, expected) in [
        ("512 256 64 8/4 32 16 2/0 4 2 0/0 0 0 0", 0.393676),
        ("65536 1024 8 4/16 4 8 2/4 32 2 4/2 8 4 0", 0.126839),
    ] {
        let value = network().score(&board(text));
        assert!((value - expected).abs() < 2e-6, "{value} for {text}");
    }
}

/// A whole game at depth 1.
fn playout(
    models: &Models,
    setup: Setup,
    seed: u64,
    observe: Option<Observer<Twenty48>>,
) -> Playout<Twenty48> {
    let start = Twenty48::start(setup, &mut Seed::from(seed).for_start()).unwrap();
    let bot = Bot::choose(Some("learned"), &start, models).unwrap();
    let player = (&bot, Budget::Depth(Depth::of::<1>()));
    Playout::play(start, seed.into(), player, u64::MAX, &SearchLimits::default(), observe).unwrap()
}

fn mean_score(models: &Models, games: u64) -> u64 {
    (0..games).map(|seed| playout(models, Setup::default(), seed, None).end.score()).sum::<u64>()
        / games
}

#[test]
fn training_learns_and_its_checkpoint_and_model_keep_that() {
    let mean = |played: TrainingStats| played.total_score / played.games;
    let train = |trainer: &mut Trainer, games: u32| {
        let left = AtomicU32::new(games);
        trainer.train(&ThreadExecutor::new(1), 1, 1.0, &|| left.fetch_sub(1, Ordering::Relaxed) > 1)
    };
    let checkpoint = |trainer: &mut Trainer| {
        let mut file = Vec::new();
        trainer.write_checkpoint(&mut file).unwrap();
        file
    };
    let mut trainer = Trainer::new(0.1);
    let first = train(&mut trainer, 30);
    train(&mut trainer, 1200);
    let saved = checkpoint(&mut trainer);
    drop(trainer);

    let mut resumed = Trainer::read_checkpoint(&saved[..]).unwrap();
    assert!(checkpoint(&mut resumed) == saved);
    let later = train(&mut resumed, 100);
    assert!(mean(later) > 3 * mean(first), "{first:?} {later:?}");

    let mut models = Models::default();
    assert_eq!(
        models.add(&resumed.pack(8_000_000, &ThreadExecutor::new(1))[..]).unwrap(),
        "learned"
    );
    let packed_mean = mean_score(&models, 100);
    assert!(3 * packed_mean > 2 * mean(later), "{packed_mean} {later:?}");
}

/// No measure of strength: it tells a trained model from a wrong or misread one.
#[test]
fn the_built_in_model_plays_well() {
    assert!(mean_score(&Models::default(), 20) > 150_000);
}

#[test]
fn a_fast_forward_is_the_same_game_even_past_65536() {
    let heavy = "32768 16384 8192 4096/256 512 1024 2048/8 4 0 0/0 0 0 0";
    let mut too_heavy = 0;
    for (seed, start, four_probability) in
        (0..40).map(|seed| (seed, (seed > 2).then_some(heavy), [0.1, 0.0, 0.7][seed as usize % 3]))
    {
        let observer: Observer<_> = &mut |_, _, _| {};
        let [quick, plain] = [None, Some(observer)].map(|observe| {
            let board = start.map(|text| WrittenBoard(text.into()));
            let setup =
                Setup { board, four_probability: Some(four_probability), ..Setup::default() };
            let game = playout(&Models::default(), setup, seed, observe);
            (*game.end.board(), game.end.score(), game.moves, game.stats)
        });
        assert_eq!(quick, plain);
        too_heavy += u32::from(Bitboard::of(&quick.0).is_none());
    }
    assert!(too_heavy > 0);
}

#[test]
fn the_network_is_its_models_weights_with_the_short_tuples_folded_in() {
    let weights = Unpacked::read(NETWORK_V1, usize::MAX).unwrap();
    let weight = |index| i32::from(weight_at(&weights, index));
    proptest!(seeded(2000), |(board in boards(4, 4, 17))| {
        let indices = all_indices((&board).into());
        let long = indices[..LONG_TUPLES].as_flattened().iter().map(|&place| relocated(place));
        let short = indices[LONG_TUPLES..].as_flattened().iter().map(|place| LONG_WEIGHTS as u32 + place);
        let sum: i32 = long.chain(short).map(weight).sum();
        prop_assert_eq!(network().score(&board), f64::from(logistic(sum as f32 * STEP)));
    });
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn both_boards_give_the_same_ranks(plain in boards(4, 4, 14)) {
        if let Some(bits) = Bitboard::of(&plain) {
            prop_assert_eq!(Relative::from(bits), Relative::from(&plain));
        }
    }

    #[test]
    fn this_processors_path_finds_the_same_weights_as_the_portable_one(bits in any::<[u64; 2]>()) {
        for board in [bits[0], bits[0] & bits[1], bits[0] | bits[1]].map(Bitboard) {
            let (mut long, mut all) = Default::default();
            locate_long(board, &mut long);
            locate_all(board, &mut all);
            prop_assert_eq!(all, all_indices(board.into()));
            prop_assert_eq!(&long[..], &all[..LONG_TUPLES]);
        }
    }

    #[test]
    fn any_live_board_is_worth_more_than_a_dead_one(board in boards(4, 4, 40)) {
        let value = Evaluator::<Board>::score(network(), &board);
        prop_assert!(0.0 < value && value <= 1.0);
    }
}
