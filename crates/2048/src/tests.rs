//! The rules and the bots, against the vectors in `tests/data` and mistakes that engines have made.

use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::Replay;
use tilewright_core::conformance::seeded;
use tilewright_core::{Analysis, Bot as _, Budget, Depth, Game, SearchLimits, Seed, conformance};

use super::board::tile_value;
use super::bots::Snake;
use super::search::Evaluator;
use super::*;

/// A briefly trained network, in a file of version 1 that every later release must read.
pub const NETWORK_V1: &[u8] =
    include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/network-v1.bin"));

pub fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// Boards with many empty cells and equal neighbours, and some tiles up to `largest`.
pub fn boards(rows: usize, cols: usize, largest: u8) -> impl Strategy<Value = Board> {
    let cell = prop_oneof![2 => Just(0), 4 => 1..=4_u8, 2 => 1..=largest];
    prop::collection::vec(cell, rows * cols).prop_map(move |cells| {
        let mut board = Board::empty(rows, cols);
        board.exponents_mut().copy_from_slice(&cells);
        board
    })
}

pub fn boards_of_any_size(largest: u8) -> impl Strategy<Value = Board> {
    (2..=16_usize, 2..=16_usize).prop_flat_map(move |(rows, cols)| boards(rows, cols, largest))
}

fn position(board: impl Into<Value>) -> Twenty48 {
    Query::new(WrittenBoard(board.into()), None).checked().unwrap()
}

fn analysis(bot: Bot, game: &Twenty48, depth: u64) -> Analysis<Twenty48> {
    bot.search(game, Budget::Depth(Depth::new(depth).unwrap()), &SearchLimits::default())
}

fn values(bot: Bot, game: &Twenty48, depth: u64) -> Vec<(&'static str, f64)> {
    analysis(bot, game, depth)
        .choices
        .iter()
        .map(|choice| (choice.action.name(), choice.value))
        .collect()
}

fn vectors(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn slides_match_the_original_game() {
    let vectors = vectors(include_str!(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/data/slides.jsonl"
    )));
    assert_eq!(vectors.len(), 360);
    for vector in vectors {
        let before = *position(vector["board"].clone()).board();
        for direction in Direction::ALL {
            let slid = before
                .slide(direction)
                .map(|(board, gained)| json!({ "board": board, "gained": gained }));
            assert_eq!(json!(slid), vector[direction.name()], "{direction} on {before:?}");
        }
    }
}

#[test]
fn snake_values_match_the_vectors() {
    let vectors =
        vectors(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/snake.jsonl")));
    assert!(!vectors.is_empty());
    for vector in vectors {
        let found = values(
            Bot::Snake,
            &position(vector["board"].clone()),
            vector["depth"].as_u64().unwrap(),
        );
        assert_eq!(found.len(), vector["values"].as_object().unwrap().len(), "{vector}");
        for (name, value) in found {
            assert!(
                (value - vector["values"][name].as_f64().unwrap()).abs() < 1e-6,
                "{name} is {value} in {vector}"
            );
        }
    }
}

#[test]
fn the_pair_nearest_the_wall_merges_first_and_only_once() {
    for (row, direction, expected, points) in [
        ("8 8 16 0", Direction::Left, "16 16 0 0", 16),
        ("0 4 4 4", Direction::Right, "0 0 4 8", 8),
        ("2 2 2 2", Direction::Right, "0 0 4 4", 8),
        ("2 2 2 2 2", Direction::Left, "4 4 2 0 0", 8),
        ("32768 32768 0 0", Direction::Left, "65536 0 0 0", 65536),
        ("1099511627776 1099511627776", Direction::Left, "2199023255552 0", 1 << 41),
    ] {
        let (after, gained) = board(&format!("{row}/{row}")).slide(direction).unwrap();
        let top: Vec<_> = after.values()[0].iter().map(u64::to_string).collect();
        assert_eq!((top.join(" ").as_str(), gained), (expected, 2 * points));
    }
}

#[test]
fn a_search_merges_into_65536_and_beyond() {
    let merge_now = position("32768 32768 0 0/0 0 0 0/0 0 0 0/0 0 0 0");
    assert_eq!(values(Bot::Snake, &merge_now, 1)[0], ("left", 65536.0));
    // Left makes a second 32768, and up then merges the two.
    let merge_later = position("16384 16384 8 16/32768 4 2 4/2 8 4 2/4 2 8 4");
    let (best, value) = values(Bot::Snake, &merge_later, 2)[0];
    assert!(best == "left" && value > 65536.0, "{best} {value}");
    let larger = position("131072 65536 0 0/0 0 0 0/0 0 0 0/0 0 0 2");
    assert_eq!(values(Bot::Snake, &larger, 1)[0], ("up", 196_608.0));
}

#[test]
fn every_bot_moves_even_when_every_move_loses() {
    let doomed = position("0 8 16 32/64 128 256 512/8 16 32 64/64 128 256 512");
    for info in Bot::CATALOGUE.iter().filter(|info| info.name != "exact") {
        let bot = Bot::choose(Some(info.name), &doomed, &Models::default()).unwrap();
        for budget in
            [Budget::Default, Budget::Depth(Depth::of::<1>()), Budget::Depth(Depth::of::<3>())]
        {
            let best = bot.search(&doomed, budget, &SearchLimits::default()).best_move();
            assert!(
                matches!(best, Some(Direction::Up | Direction::Left)),
                "{}: {best:?}",
                info.name
            );
        }
    }
    assert_eq!(values(Bot::Heuristic, &doomed, 3), [("up", 0.0), ("left", 0.0)]);
}

#[test]
fn a_game_can_be_won_and_over_at_once() {
    let mut game = position("1024 1024 8 16/8 16 32 64/16 32 64 128/32 64 128 256");
    assert!(!game.is_won() && !game.is_over());
    game.play(Direction::Left, &mut Seed::from(1).for_move(0)).unwrap();
    assert!(game.is_won() && game.is_over());
}

#[test]
fn the_snake_stops_at_an_empty_or_larger_cell() {
    let snake =
        |third| Snake.score(&board(&format!("1024 512 {third} 128/8 16 32 64/8 4 2 2/0 0 0 0")));
    assert_eq!((snake(256), snake(1024)), (2056.0, 1536.0));
}

#[test]
fn empties_looks_two_slides_ahead_by_default() {
    let game = position("2 2 4/0 0 0");
    assert_eq!(values(Bot::Empties, &game, 1), [("right", 4.0), ("left", 4.0), ("down", 3.0)]);
    let default = Bot::Empties.search(&game, Budget::Default, &SearchLimits::default());
    assert_eq!((default.depth, default.choices[0].value, default.choices[2].value), (2, 5.0, 4.0));
}

#[test]
fn ties_go_up_right_down_left() {
    for symmetric in ["0 0 0/0 2 0/0 0 0", "0 0 0 0/0 2 4 0/0 4 2 0/0 0 0 0"] {
        for depth in 1..=3 {
            let order: Vec<_> = values(Bot::Heuristic, &position(symmetric), depth)
                .iter()
                .map(|(name, _)| *name)
                .collect();
            assert_eq!(order, ["up", "right", "down", "left"], "{symmetric} at depth {depth}");
        }
    }
}

#[test]
fn spawns_keep_to_odds_of_none_and_all() {
    for (four_probability, value) in [(0.0, 2), (1.0, 4)] {
        let setup = Setup { four_probability: Some(four_probability), ..Setup::default() };
        let replay = played(setup, 3, 40).0;
        assert!(replay.steps.iter().all(|step| step.spawn.value == value));
    }
}

/// Plays the first legal move, again and again.
fn played(setup: Setup, seed: u64, moves: u64) -> (Replay<Twenty48>, Twenty48) {
    let start = Twenty48::start(setup, &mut Seed::from(seed).for_start()).unwrap();
    let mut game = start.clone();
    let play = |move_count| {
        let first = game.board().legal_moves().next().unwrap();
        game.play(first, &mut Seed::from(seed).for_move(move_count)).unwrap()
    };
    let steps = (0..moves).map(play).collect();
    (Replay::new(&start, steps, &game), game)
}

/// Seeds are a promise. If this fails, mend the code and not the test.
#[test]
fn a_seed_gives_the_same_game_in_every_release() {
    let (replay, end) = played(Setup::default(), 7, 60);
    assert_eq!(*replay.start.board(), board("2 0 0 0/0 0 0 0/0 0 0 0/2 0 0 0"));
    assert_eq!(*end.board(), board("4 16 2 16/64 2 8 4/4 4 2 4/2 2 0 0"));

    let named: Seed = "daily".parse().unwrap();
    let start = Twenty48::start(Setup::default(), &mut named.for_start()).unwrap();
    assert_eq!(*start.board(), board("0 0 0 0/0 0 0 0/2 0 2 0/0 0 0 0"));
}

#[test]
fn it_conforms_on_any_board() {
    let setup =
        |rows, cols| move || Setup { rows: Some(rows), cols: Some(cols), ..Setup::default() };
    // Each board lacks `learned` or `exact`, or both.
    for (rows, cols, moves, absent) in
        [(4, 4, 500, 1), (2, 3, 500, 1), (16, 16, 30, 2), (7, 6, 200, 2)]
    {
        let bots = conformance::check::<Twenty48>(setup(rows, cols), &Models::default(), moves);
        assert_eq!(bots, Bot::CATALOGUE.len() - absent, "{rows}×{cols}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_slides_alone_turn_a_board_into_the_next(before in boards_of_any_size(40), way in 0..4_usize) {
        let direction = Direction::ALL[way];
        let (after, gained) = before.slide(direction).unwrap_or((before, 0));
        let mut cells: Vec<_> = before.exponents().iter().copied().map(tile_value).collect();
        let slides = before.slides(direction);
        for slide in &slides {
            cells[before.index_of(slide.from).unwrap()] -= slide.value;
            cells[before.index_of(slide.to).unwrap()] += slide.value;
        }
        prop_assert_eq!(&cells, &after.values().concat());
        let merged: std::collections::BTreeSet<_> =
            slides.iter().filter(|slide| slide.merged).map(|slide| before.index_of(slide.to).unwrap()).collect();
        prop_assert_eq!(merged.into_iter().map(|index| cells[index]).sum::<u64>(), gained);
    }

    #[test]
    fn the_heuristic_keeps_every_live_board_above_a_dead_one(board in boards_of_any_size(40)) {
        for (_, value) in values(Bot::Heuristic, &position(json!(board)), 1) {
            prop_assert!(0.0 < value && value <= 1.0);
        }
    }
}
