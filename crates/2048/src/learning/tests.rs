use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use tilewright_core::conformance::seeded;
use tilewright_core::{
    Bot as _, Budget, Depth, Game, InvalidKind, Observer, Playout, SearchLimits, Seed, scramble,
};

use super::logistic::logistic;
use super::model::{self, Variant};
use super::oriented::{BIAS, Layout, Oriented, WEIGHTS, locate};
use super::play::scaled_to_fit;
use super::relative::{Relative, ranked};
use super::*;
use crate::bitboard::Bitboard;
use crate::bots::built_in;
use crate::search::{Evaluator, Grid, Request, search_grid};
use crate::shape::Shape;
use crate::tests::{board, boards};
use crate::{Bot, Direction, Models, Setup, Twenty48, WrittenBoard};

const STANDARD: Variant = Variant { shape: Shape::STANDARD, four_probability: 0.1 };

/// Its short tuples have weights that mean nothing, but tell boards apart.
static ARBITRARY_3X4: LazyLock<Network> = LazyLock::new(|| {
    let variant = Variant { shape: Shape { rows: 3, cols: 4 }, ..STANDARD };
    let weight = |index: u32| (index, i16::from(scramble(index.into()) as i8));
    let weights: Vec<_> = (32_000_000..32_160_000).map(weight).collect();
    Network::read(&model::to_bytes(variant, &weights)[..], usize::MAX).unwrap()
});

fn ranks(text: &str) -> String {
    ranked(&board(text)).exponents().iter().map(|rank| format!("{rank:x}")).collect()
}

fn depth(depth: u64) -> Budget {
    Budget::Depth(Depth::new(depth).unwrap())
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
fn a_model_keeps_every_weight() {
    let weights = [(0, i16::MIN), (1, -1), (257, 1), (512, 300), (999, i16::MAX)];
    let (mut file, mut found) = (Vec::new(), [0; 1000]);
    sparse::write(&mut file, &weights).unwrap();
    let keep =
        |index, byte: sparse::Byte| found[index as usize] = byte.applied_to(found[index as usize]);
    sparse::read(&mut &file[..], 1000, keep).unwrap();
    assert!((0..).zip(found).filter(|&(_, weight)| weight != 0).eq(weights));
}

#[test]
fn a_network_sums_its_models_weights_and_refuses_one_that_does_not_fit() {
    let after = Bitboard::of(&board("512 256 64 8/4 32 16 2/0 4 2 0/0 0 0 0")).unwrap();
    let mut indices = Default::default();
    locate(&Layout::new(Shape::STANDARD), after, &mut indices);
    let weights: Vec<_> = indices.as_flattened().iter().map(|&index| (index, -100)).collect();
    let read =
        |weights, max_bytes| Network::read(&model::to_bytes(STANDARD, weights)[..], max_bytes);
    let network = read(&weights, Oriented::BYTES).unwrap();
    assert_eq!(network.value(after), f64::from(logistic(BIAS - 5600)));
    assert!(
        read(&weights, Oriented::BYTES - 1).is_err_and(|why| why.kind == InvalidKind::TooLarge)
    );
    let outside = read(&[(WEIGHTS as u32, 1)], usize::MAX);
    assert!(outside.is_err_and(|why| why.detail.contains("do not fit")));
}

/// It values every board alike, so only the book can make it play well.
fn untrained() -> Bot {
    Bot::Learned(Arc::new(Network::read(&model::to_bytes(STANDARD, &[])[..], usize::MAX).unwrap()))
}

#[test]
fn in_the_book_every_legal_move_is_ranked_and_the_best_has_its_exact_chance() {
    let position = board("2 4096 8192 16384/4 512 1024 2048/0 2 4 8/0 0 2 0");
    for budget in [depth(1), depth(3), Budget::Default] {
        let choices = untrained().analyze(&position, budget).choices;
        assert_eq!(choices.len(), position.legal_moves().count());
        assert!((choices[0].value - 0.8179).abs() < 1e-4, "{}", choices[0].value);
        assert_eq!(choices.last().unwrap().action, Direction::Down);
    }
}

#[test]
fn the_book_alone_makes_a_256_beside_the_block() {
    let (bot, limits) = (untrained(), SearchLimits::default());
    let start = Twenty48::from(board("16384 8192 4096 2/2048 1024 256 4/8 4 2 0/0 2 0 0"));
    let makes_it = |&seed: &u64| {
        let game = Playout::play(start.clone(), seed.into(), (&bot, depth(1)), 135, &limits, None);
        let tiles = game.unwrap().end.board().values().concat();
        tiles.into_iter().filter(|tile| (256..=512).contains(tile)).sum::<u64>() == 512
    };
    assert!((0..100).filter(makes_it).count() >= 90);
}

#[test]
fn a_board_with_65536_is_searched_as_a_lighter_one() {
    let heavy = board("131072 65536 65536 1024/4 2 0 0/0 0 0 0/0 0 0 0");
    assert_eq!(scaled_to_fit(&heavy), Some(board("16384 8192 8192 1024/4 2 0 0/0 0 0 0/0 0 0 0")));
    let without_gap = board("65536 32768 16384 8192/512 1024 2048 4096/256 0 0 0/0 0 0 0");
    assert_eq!(scaled_to_fit(&without_gap), None);
    let nearly_merged = board("32768 16384 8192 8192/4096 2048 1024 512/256 0 0 0/0 0 0 0");
    assert_eq!(scaled_to_fit(&nearly_merged), None);
}

#[test]
fn the_book_is_used_to_the_last_move_before_65536() {
    let position = board("32768 16384 8192 512/4096 2048 1024 256/2 4 8 32/0 0 0 2");
    let network = Network::read(&model::to_bytes(STANDARD, &[])[..], usize::MAX).unwrap();
    let bits = Shape::STANDARD.embed(&position).unwrap();
    let exact = |after: Option<Bitboard>| network.lookup(bits)?.value(after?, || 1.0);
    let expected = bits.after_moves().into_iter().filter_map(exact).reduce(f64::max);
    assert_eq!(Some(untrained().analyze(&position, depth(1)).choices[0].value), expected);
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

pub fn mean_score(models: &Models, games: u64) -> u64 {
    (0..games).map(|seed| playout(models, Setup::default(), seed, None).end.score()).sum::<u64>()
        / games
}

/// No measure of strength: it tells a trained model from a wrong or misread one.
#[test]
fn the_built_in_model_plays_well() {
    assert!(mean_score(&Models::default(), 20) > 200_000);
}

#[test]
fn the_built_in_model_for_3x4_plays_well_either_way_up() {
    let setup = |rows, cols| Setup { rows: Some(rows), cols: Some(cols), ..Setup::default() };
    for (rows, cols) in [(3, 4), (4, 3)] {
        let score = |seed| playout(&Models::default(), setup(rows, cols), seed, None).end.score();
        assert!((0..20).map(score).sum::<u64>() / 20 > 25_000);
    }
}

#[test]
fn a_game_of_only_4s_is_played_as_its_half_with_only_2s() {
    let for_fours = model::to_bytes(Variant { four_probability: 1.0, ..STANDARD }, &[]);
    assert!(!Network::read(&for_fours[..], usize::MAX).unwrap().plays_halved(1.0));
    let (network, limits) = (built_in::network(Shape::STANDARD).unwrap(), SearchLimits::default());
    let values = |text, fours| {
        value_moves(&network, &board(text), Request::new(fours, depth(2), &limits)).result
    };
    assert_eq!(
        values("512 256 64 8/4 32 16 4/0 4 8 0/0 0 0 0", 1.0),
        values("256 128 32 4/2 16 8 2/0 2 4 0/0 0 0 0", 0.0)
    );
}

#[test]
fn remembered_sums_are_each_networks_own() {
    let trained = built_in::network(ARBITRARY_3X4.shape).unwrap();
    let networks = [&*ARBITRARY_3X4, &*trained];
    // Enough boards to share slots within a batch, and few enough kinds to be met again.
    let draw = |number: u64| Bitboard(scramble(scramble(number) % 50_000) & 0x7777_7777_7777);
    for batch in 0..2000 {
        let boards: [_; 128] = std::array::from_fn(|place| draw(128 * batch + place as u64));
        let (network, mut sums) = (networks[batch as usize / 10 % 2], Vec::new());
        sum_cache::sums::<128>(network, &boards, |_, sum| sums.push(sum));
        assert_eq!(sums, boards.map(|board| network.sum(board)));
    }
}

#[test]
fn a_fast_forward_is_the_same_game_even_past_65536() {
    let heavy = "32768 16384 8192 4096/256 512 1024 2048/8 4 0 0/0 0 0 0";
    let mut too_heavy = 0;
    for (seed, start, four_probability) in (0..40)
        .map(|seed| (seed, (seed > 2).then_some(heavy), [0.1, 0.0, 0.7, 1.0][seed as usize % 4]))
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

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn both_boards_give_the_same_ranks(plain in boards(4, 4, 14)) {
        if let Some(bits) = Bitboard::of(&plain) {
            prop_assert_eq!(Some(Bitboard(Relative::from(bits).0)), Shape::STANDARD.embed(&ranked(&plain)));
        }
    }

    #[test]
    fn any_live_board_is_worth_more_than_a_dead_one(board in boards(4, 4, 40)) {
        let value = built_in::network(Shape::STANDARD).unwrap().score(&board);
        prop_assert!(0.0 < value && value <= 1.0);
    }

    #[test]
    fn a_scaled_board_merges_as_the_heavy_one_does(heavy in boards(4, 4, 20)) {
        let merges = |board: &crate::Board| board.after_moves().map(|after| after.map(|after| after.empty_count()));
        if let Some(light) = scaled_to_fit(&heavy) {
            prop_assert_eq!(merges(&light), merges(&heavy));
        }
    }

    #[test]
    fn a_small_board_has_the_same_values_on_the_plain_grid_either_way_up(
        plain in prop_oneof![boards(3, 4, 6), boards(4, 3, 6)],
    ) {
        // Up to 128, a tile's rank is its exponent.
        prop_assume!(plain.tile_sum() < 240);
        let (network, limits) = (&*ARBITRARY_3X4, SearchLimits::default());
        let quick = value_moves(network, &plain, Request::new(0.1, depth(2), &limits)).result;
        let slow = search_grid(&plain, network, Request::new(0.1, depth(2), &limits)).result;
        for (quick, slow) in quick.into_iter().zip(slow) {
            prop_assert!((quick.unwrap_or(-1.0) - slow.unwrap_or(-1.0)).abs() < 1e-12);
        }
    }
}
