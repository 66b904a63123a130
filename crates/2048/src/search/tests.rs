//! The fast paths against the plain ones, and the budgets.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::Duration;

use proptest::prelude::*;
use tilewright_core::conformance::seeded;
use tilewright_core::{
    Budget, Depth, HelperTask, NodeLimiter, Nodes, SearchControl, SearchLimits, SearchStats,
};

use super::expectimax::{Breadth, Expectimax, Pass};
use super::root::{Parallelism, best_value};
use super::table::{LocklessTable, NoTable, TranspositionTable};
use super::*;
use crate::Board;
use crate::bitboard::Bitboard;
use crate::bots::{Heuristic, Snake, built_in};
use crate::five_by_five::FiveByFive;
use crate::learning::Network;
use crate::shape::Shape;
use crate::tests::{NETWORK_V1, board, boards};

const STANDARD: Odds = [0.9, 0.1];
const MIDGAME: &str = "512 256 64 8/4 32 16 2/0 4 2 0/0 0 2 0";

static FIRST_VERSION: LazyLock<Network> =
    LazyLock::new(|| Network::read(NETWORK_V1, usize::MAX).unwrap());

fn depth(depth: u64) -> Budget {
    Budget::Depth(Depth::new(depth).unwrap())
}

fn nodes(nodes: u64) -> Budget {
    Budget::Nodes(Nodes::new(nodes).unwrap())
}

fn network() -> std::sync::Arc<Network> {
    built_in::network(Shape::STANDARD).unwrap()
}

fn embedded(board: &Board) -> Embedded {
    Embedded { board: Bitboard::of(board).unwrap(), shape: Shape::STANDARD }
}

fn bitboards() -> impl Strategy<Value = (Board, Bitboard)> {
    boards(4, 4, 15).prop_filter_map("too heavy", |board| Some((board, Bitboard::of(&board)?)))
}

fn any_odds() -> impl Strategy<Value = Odds> {
    prop::sample::select(vec![0.1, 0.1, 0.0, 0.5, 0.9, 1.0]).prop_map(|four| [1.0 - four, four])
}

fn any_breadth() -> impl Strategy<Value = Breadth> {
    prop::sample::select(vec![Breadth::Full, Breadth::Selective])
}

fn pass<G: Grid>(
    grid: &G,
    evaluator: &impl Evaluator<G>,
    (odds, breadth, depth): (Odds, Breadth, u8),
    mut table: impl TranspositionTable,
) -> (MoveValues, SearchStats) {
    let limits = SearchLimits::default();
    let mut limiter = NodeLimiter::new(&limits, 1000);
    // The smallest table, so that entries collide.
    table.begin_pass(0);
    let pass = Pass::new(evaluator, odds, breadth, &table);
    let values = value_each(&grid.after_moves(), |after| {
        Expectimax::new(pass, &mut limiter).value(after, depth)
    });
    (values.unwrap(), limiter.stats)
}

/// Says stop once it has been asked this many times.
struct StopAfter(Cell<u32>);

impl SearchControl for StopAfter {
    fn proceed(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_bitboard_moves_spawns_and_scores_as_the_plain_board_does((plain, bits) in bitboards()) {
        let as_bits = |board: Board| Bitboard(board.exponents().iter().rfold(0, |bits, &cell| bits << 4 | u64::from(cell)));
        prop_assert_eq!(bits.after_moves(), plain.after_moves().map(|after| after.map(as_bits)));
        let spawned_as_bits = |Spawned { grid, cell, exponent }| Spawned { grid: as_bits(grid), cell, exponent };
        prop_assert!(bits.after_spawns().eq(plain.after_spawns().map(|pair| pair.map(spawned_as_bits))));
        prop_assert_eq!(bits.empty_count(), plain.empty_count());
        for (nth, [two, four]) in (0..).zip(bits.after_spawns()) {
            prop_assert_eq!([false, true].map(|is_four| bits.with_spawn(nth, is_four)), [two.grid, four.grid]);
        }
        prop_assert_eq!((Board::from(bits), bits.tile_sum()), (plain, plain.tile_sum()));
        prop_assert_eq!(Snake.score(&bits), Snake.score(&plain));
        prop_assert_eq!(Heuristic::tuned().score(&bits), Heuristic::tuned().score(&plain));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn both_boards_give_the_same_values_for_the_same_work(
        (plain, bits) in bitboards(),
        options in (any_odds(), any_breadth(), 2..=3_u8),
    ) {
        let heuristic = Heuristic::tuned();
        prop_assert_eq!(pass(&bits, heuristic, options, NoTable), pass(&plain, heuristic, options, NoTable));
        // Only version 1 sees nothing of a large tile but its rank, as the plain board has it.
        let network = &*FIRST_VERSION;
        prop_assert_eq!(pass(&embedded(&plain), network, options, NoTable), pass(&plain, network, options, NoTable));
        prop_assert_eq!(pass(&bits, &Snake, options, NoTable), pass(&plain, &Snake, options, NoTable));
    }

    #[test]
    fn the_path_for_5x5_gives_the_same_values_for_the_same_work(
        plain in prop_oneof![boards(5, 5, 3), boards(5, 5, 40)],
        options in (any_odds(), any_breadth(), 2..=3_u8),
    ) {
        let (heuristic, tuned) = (Heuristic::tuned(), FiveByFive::of(&plain).unwrap());
        prop_assert_eq!(heuristic.score(&tuned), heuristic.score(&plain));
        prop_assert_eq!(pass(&tuned, heuristic, options, NoTable), pass(&plain, heuristic, options, NoTable));
    }

    #[test]
    fn the_table_changes_no_value(
        (_, bits) in bitboards(),
        plain in boards(3, 2, 20),
        options in (any_odds(), any_breadth(), 2..=4_u8),
    ) {
        let heuristic = Heuristic::tuned();
        prop_assert_eq!(pass(&bits, heuristic, options, LocklessTable::default()).0, pass(&bits, heuristic, options, NoTable).0);
        prop_assert_eq!(pass(&plain, &Snake, options, LocklessTable::default()).0, pass(&plain, &Snake, options, NoTable).0);
    }
}

#[test]
fn the_table_saves_work() {
    let (bits, options) = (Bitboard::of(&board(MIDGAME)).unwrap(), (STANDARD, Breadth::Full, 4));
    let (with, without) = (
        pass(&bits, &Snake, options, LocklessTable::default()),
        pass(&bits, &Snake, options, NoTable),
    );
    assert!(2 * with.1.nodes < without.1.nodes, "{with:?} {without:?}");
}

#[test]
fn the_largest_lines_fit_the_heuristics_tables() {
    let jagged = board("2 32768 2 16384/0 2 8192 2/4096 2 2048 0/2 1024 2 2");
    let (bits, options) = (Bitboard::of(&jagged).unwrap(), (STANDARD, Breadth::Full, 3));
    assert_eq!(
        pass(&bits, Heuristic::tuned(), options, NoTable),
        pass(&jagged, Heuristic::tuned(), options, NoTable)
    );
}

#[test]
fn a_board_that_could_reach_65536_is_not_a_bitboard() {
    assert!(Bitboard::of(&board("32768 16384 8192 4096/2 0 0 0/0 0 0 0/0 0 0 0")).is_some());
    assert!(
        Bitboard::of(&board("32768 16384 8192 4096/256 512 1024 2048/128 64 32 16/0 4 4 8"))
            .is_none()
    );
}

#[test]
fn earlier_searches_lend_nothing_to_later_ones() {
    let board = board(MIDGAME);
    for budget in [depth(3), nodes(20_000)] {
        let ask = move || {
            let found = search(&board, &Snake, Request::new(0.1, budget, &SearchLimits::default()));
            (found.result, found.depth, found.stats)
        };
        let alone = std::thread::spawn(ask).join().unwrap();
        search(&board, &Snake, Request::new(0.1, depth(5), &SearchLimits::default()));
        search(&board, &Snake, Request::new(0.5, budget, &SearchLimits::default()));
        search(&board, Heuristic::tuned(), Request::new(0.1, budget, &SearchLimits::default()));
        assert_eq!(ask(), alone);
    }
}

#[test]
fn a_nodes_budget_is_roughly_kept() {
    for text in [MIDGAME, "2 0 0 0/0 0 0 0/0 0 2 0/0 0 0 0", "8 4 2 0 0/16 2 0 0 0/32 8 4 0 0"] {
        for budget in [3_000, 30_000, 300_000] {
            let found = search(
                &board(text),
                Heuristic::tuned(),
                Request::new(0.1, nodes(budget), &SearchLimits::default()),
            );
            let spent = found.stats.nodes;
            assert!(
                found.complete && budget / 10 < spent && spent < budget * 21 / 10,
                "{spent} of {budget} on {text}"
            );
        }
    }
}

#[test]
fn a_stopped_search_answers_from_its_deepest_finished_depth() {
    let stopped_after = |polls, budget| {
        search(&board(MIDGAME), &Snake, Request::new(0.1, budget, &StopAfter(Cell::new(polls))))
    };
    let at_once = stopped_after(0, depth(30));
    assert_eq!((at_once.depth, at_once.complete), (1, false));

    let cut = stopped_after(20, depth(30));
    let whole = search(
        &board(MIDGAME),
        &Snake,
        Request::new(0.1, depth(cut.depth.into()), &SearchLimits::default()),
    );
    assert!(cut.depth > 2 && !cut.complete && whole.complete);
    assert_eq!(cut.result, whole.result);
    assert!(
        stopped_after(20, Budget::Time(Duration::from_millis(1))).complete,
        "a time budget is meant to run out"
    );
}

#[test]
fn helpers_change_neither_the_values_nor_the_count_of_a_depth() {
    let (board, network) = (embedded(&board(MIDGAME)), &*network());
    let ask = |helpers| {
        let found = search_grid(
            &board,
            network,
            Request::new(0.1, depth(6), &SearchLimits { helpers, ..SearchLimits::default() }),
        );
        (found.result, found.stats)
    };
    let whole = (STANDARD, Breadth::Full, 6);
    assert_eq!(ask(0).0, pass(&board, network, whole, LocklessTable::default()).0);
    assert_eq!([ask(1), ask(5)], [ask(0); 2]);
}

#[test]
fn helpers_that_share_a_table_change_no_value() {
    let (bits, network) = (embedded(&board(MIDGAME)), &*network());
    let (limits, mut table) =
        (SearchLimits { helpers: 3, ..SearchLimits::default() }, LocklessTable::default());
    for odds in [STANDARD, [1.0, 0.0], [0.0, 1.0]] {
        table.begin_pass(10_000);
        let shared = Pass::new(network, odds, Breadth::Selective, &table);
        let found =
            by_spawn::values(shared, &mut NodeLimiter::new(&limits, 1000), &bits.after_moves(), 5);
        assert_eq!(
            found.unwrap(),
            pass(&bits, network, (odds, Breadth::Selective, 5), LocklessTable::default()).0
        );
    }
}

#[test]
fn only_a_long_search_by_depth_or_time_asks_for_help() {
    /// Lets a search go on until it first asks for help.
    struct Asked(Cell<bool>);
    impl SearchControl for Asked {
        fn proceed(&self) -> bool {
            !self.0.get()
        }
        fn with_help(&self, _: HelperTask, own: &mut dyn FnMut()) {
            self.0.set(true);
            own();
        }
    }
    let asks = |budget| {
        let asked = Asked(Cell::new(false));
        search(&board(MIDGAME), &Snake, Request::new(0.1, budget, &asked));
        asked.0.get()
    };
    let budgets = [depth(3), nodes(2_000_000), depth(30), Budget::Time(Duration::from_millis(1))];
    assert_eq!(budgets.map(asks), [false, false, true, true]);
}

#[test]
fn the_learned_bot_spends_more_where_the_danger_is() {
    let (network, budget) = (&*network(), 100_000);
    let ask = |text| {
        search_grid(
            &embedded(&board(text)),
            network,
            Request::new(0.1, nodes(budget), &SearchLimits::default()),
        )
    };
    let safe = ask("2 0 0 0/0 0 0 0/0 0 2 0/0 0 0 0");
    let risky = ask("16384 8192 4096 2048/128 256 512 1024/64 4 32 4/2 8 0 0");
    assert!(best_value(&risky.result) < 0.8 && best_value(&safe.result) > 0.95);
    assert!(4 * safe.stats.nodes < risky.stats.nodes, "{:?} {:?}", safe.stats, risky.stats);
    assert!(risky.depth > safe.depth && risky.stats.nodes < 2 * budget + 200);
}

#[test]
fn a_move_that_is_passed_over_is_searched_once_the_best_falls() {
    let (bits, network) = (embedded(&board(MIDGAME)), &*network());
    let (searched, _) = pass(&bits, network, (STANDARD, Breadth::Selective, 3), NoTable);
    let deepened = |shallower: MoveValues| {
        let (limits, pass) =
            (SearchLimits::default(), Pass::new(network, STANDARD, Breadth::Selective, &NoTable));
        root::deepen(
            pass,
            &mut NodeLimiter::new(&limits, 1000),
            Parallelism::Serial,
            (&bits, 3),
            shallower,
        )
        .unwrap()
    };
    let (best, [_, right, down, left]) = (best_value(&searched), searched);
    assert!(right.is_some() && down.is_some() && left.is_some() && best < 0.9999);
    let found = deepened([None, Some(1.0), Some(best), Some(0.01)]);
    assert_eq!(found, [None, right, down, Some(0.01)]);
}
