use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use tilewright_core::conformance::seeded;
use tilewright_core::{SearchLimits, Stopped};

use super::on_demand::{KEPT_ON_DEMAND, on_demand};
use super::*;
use crate::search::MoveValues;
use crate::tests::{board, boards};
use crate::{Board, Rules};

/// The 2×2 board, in a file of version 1 that every later release must read.
const SOLUTION_V1: &[u8] =
    include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/solution-v1.bin"));

fn rules(rows: usize, cols: usize, four_probability: f64) -> Rules {
    Rules { rows, cols, four_probability, ..Rules::STANDARD }
}

fn solved(rules: Rules, threads: usize) -> Solved {
    Solver::new(&rules, threads).unwrap().solve(|_| Ok(())).unwrap()
}

fn values(solution: &Solution, board: &Board) -> MoveValues {
    let found = value_moves(solution, board, &SearchLimits::default());
    assert!(found.complete);
    found.result
}

/// With no layers to look in, every line is played out on the plain board.
fn played_out(board: &Board, four_probability: f64) -> MoveValues {
    values(&Solution::empty(&rules(board.rows(), board.cols(), four_probability)), board)
}

fn are_close(found: MoveValues, expected: MoveValues) -> bool {
    found.into_iter().zip(expected).all(|pair| match pair {
        (Some(found), Some(expected)) => (found - expected).abs() < 1e-9,
        (found, expected) => found == expected,
    })
}

#[test]
fn the_2x2_board_has_its_known_values() {
    for (four_probability, expected) in [(0.1, 66.964149457), (0.2, 64.685193514)] {
        let found = solved(rules(2, 2, four_probability), 1).expected_score;
        assert!((found - expected).abs() < 1e-9, "{found}");
    }
    let found =
        values(&on_demand(&rules(2, 2, 0.1), &SearchLimits::default()).unwrap(), &board("8 4/2 0"));
    assert!(are_close(found, [None, Some(46.487004448), Some(4.808853683), None]), "{found:?}");
}

#[test]
fn threads_change_nothing() {
    let (alone, shared) = (solved(rules(2, 4, 0.0), 1), solved(rules(4, 2, 0.0), 3));
    assert!(alone.solution.layers.iter().any(|layer| layer.boards.len() > solver::MIN_SHARE));
    assert!(alone.solution == shared.solution && alone.positions == shared.positions);
}

#[test]
fn a_board_from_no_standard_game_is_played_out() {
    let solution = on_demand(&rules(2, 2, 0.1), &SearchLimits::default()).unwrap();
    let huge = board("1099511627776 1099511627776/2 4");
    assert!(values(&solution, &huge)[1] > Some(2_f64.powi(41)));

    let interrupt = Some(&AtomicBool::new(true));
    let cut = value_moves(&solution, &huge, &SearchLimits { interrupt, ..SearchLimits::default() });
    assert_eq!((cut.complete, cut.result[1]), (false, Some(2_f64.powi(41))));
}

#[test]
fn a_solver_refuses_a_large_board_and_stops_when_told() {
    assert!(Solver::new(&rules(2, 5, 0.1), 1).is_err_and(|why| why.detail.contains("not 2×5")));
    assert!(Solver::new(&rules(3, 3, 0.1), 1).unwrap().solve(|_| Err(Stopped)).is_err());
}

/// If this fails, mend the code and not the test.
#[test]
fn a_solution_of_version_1_means_the_same_in_every_release() {
    assert_eq!(
        Solution::read(SOLUTION_V1, usize::MAX).unwrap(),
        solved(rules(2, 2, 0.1), 1).solution
    );
}

#[test]
fn a_solution_is_read_only_if_there_is_room_for_it() {
    let bytes = Solution::read(SOLUTION_V1, usize::MAX).unwrap().bytes();
    assert!(Solution::read(SOLUTION_V1, bytes).is_ok());
    assert!(
        Solution::read(SOLUTION_V1, bytes - 1)
            .is_err_and(|why| why.kind == tilewright_core::InvalidKind::TooLarge)
    );
}

#[test]
fn a_file_keeps_a_solution_whole_and_refuses_nonsense() {
    let round_trip = |solution: &Solution| {
        let mut file = Vec::new();
        solution.write(&mut file).unwrap();
        Solution::read(&file[..], usize::MAX)
    };
    let fresh = || solved(rules(3, 2, 0.3), 1).solution;
    assert_eq!(round_trip(&fresh()).unwrap(), fresh());
    type Corrupt = fn(&mut Solution);
    let corruptions: [(Corrupt, _); 4] = [
        (|solution| solution.layers[5].values[0] = f64::NAN, "no score"),
        (|solution| solution.four_probability = 2.0, "odds of a 4"),
        (|solution| solution.shape.cols = 200, "can be solved"),
        (|solution| solution.layers.resize_with(5000, Default::default), "more layers"),
    ];
    for (corrupt, words) in corruptions {
        let mut solution = fresh();
        corrupt(&mut solution);
        assert!(round_trip(&solution).is_err_and(|why| why.detail.contains(words)), "{words}");
    }
}

/// Why a 3×3 file is refused whose layer of tile sum 4 claims `count` boards, and ends after `gaps`.
fn refusal(count: u32, gaps: &[u64], max_bytes: usize) -> String {
    let mut body = vec![3, 3];
    body.extend(0.1_f64.to_le_bytes());
    body.extend(3_u16.to_le_bytes());
    body.extend([0, 0, count].map(u32::to_le_bytes).as_flattened());
    body.extend(gaps.iter().flat_map(|gap| gap.to_le_bytes()));
    let mut file = Vec::new();
    file::WHOLE.write(&mut file, 1, |out| out.write_all(&body)).unwrap();
    Solution::read(&file[..], max_bytes).unwrap_err().detail
}

/// A reader that went on to the end would find each of these files cut short.
#[test]
fn a_file_is_refused_at_its_first_impossible_board() {
    for (first_gaps, words) in [
        ([0, 0], "out of order"),
        ([2, 0], "out of order"),
        ([2, u64::MAX], "out of order"),
        ([1, 1], "does not belong"),
        ([2, 0x2000 - 2], "does not belong"),
    ] {
        let detail = refusal(1 << 25, &first_gaps.repeat(1024), usize::MAX);
        assert!(detail.contains(words), "{first_gaps:?}: {detail}");
    }
}

#[test]
fn more_boards_than_any_solution_has_are_damage_whatever_the_room() {
    for max_bytes in [0, usize::MAX] {
        let detail = refusal((1 << 25) + 1, &[], max_bytes);
        assert_eq!(detail, "the file is damaged: it has too many boards");
    }
    assert!(refusal(1 << 25, &[], 1 << 20).contains("more memory"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_solution_agrees_with_playing_every_line_out(
        board in prop_oneof![boards(2, 2, 8), boards(2, 3, 8), boards(3, 2, 8)],
        four_probability in prop::sample::select(vec![0.0, 0.1, 0.5, 1.0]),
    ) {
        let solution = on_demand(&rules(board.rows(), board.cols(), four_probability), &SearchLimits::default()).unwrap();
        prop_assert!(are_close(values(&solution, &board), played_out(&board, four_probability)));
    }
}

#[test]
fn solving_on_demand_stops_when_told() {
    let (rules, board) = (rules(2, 3, 0.123), board("2 2 0/0 0 0"));
    let stopped =
        SearchLimits { interrupt: Some(&AtomicBool::new(true)), ..SearchLimits::default() };
    let cut = value_moves_on_demand(&rules, &board, &stopped);
    assert_eq!((cut.complete, cut.result), (false, [None, Some(4.0), Some(0.0), Some(4.0)]));
    assert!(value_moves_on_demand(&rules, &board, &SearchLimits::default()).complete);
}

#[test]
fn other_odds_evict_each_other_but_not_the_prepared_solutions() {
    prepare();
    let odds = |nth: usize| 0.6 + nth as f64 / 1000.0;
    for nth in 0..=KEPT_ON_DEMAND {
        on_demand(&rules(2, 2, odds(nth)), &SearchLimits::default()).unwrap();
    }
    let stopped =
        SearchLimits { interrupt: Some(&AtomicBool::new(true)), ..SearchLimits::default() };
    let is_kept = |rules| on_demand(&rules, &stopped).is_ok();
    assert!(is_kept(rules(2, 2, 0.1)) && is_kept(rules(3, 2, 0.1)));
    assert!(!is_kept(rules(2, 2, odds(0))));
}

#[test]
fn an_abridged_solution_is_smaller_and_values_what_it_keeps_alike() {
    let whole = solved(rules(2, 3, 0.1), 1).solution;
    let mut file = Vec::new();
    whole.abridged().write(&mut file).unwrap();
    let abridged = Solution::read(&file[..], usize::MAX).unwrap();
    assert!(abridged.is_abridged && abridged.bytes() < whole.bytes());
    for text in ["2 0 0/0 0 2", "4 0 0/4 0 0", "32 16 8/0 2 4"] {
        let pairs = values(&abridged, &board(text)).into_iter().zip(values(&whole, &board(text)));
        assert!(pairs.filter_map(|(a, b)| a.zip(b)).all(|(a, b)| (a - b).abs() <= 1.0 / 32.0));
    }
}

#[test]
fn an_abridged_solution_has_the_chances_that_a_search_finds() {
    let (mut file, limits) = (Vec::new(), SearchLimits::default());
    solved(rules(2, 3, 0.1), 1).solution.abridged().write(&mut file).unwrap();
    let abridged = Solution::read(&file[..], usize::MAX).unwrap();
    // A stopped search has only the solution to go by.
    let stopped = SearchLimits { interrupt: Some(&AtomicBool::new(true)), ..limits };
    for (text, tile) in [("2 0 0/0 0 2", 64), ("2 0/0 0/0 4", 128), ("32 16 8/0 2 4", 64)] {
        let (game, target) = (board(text).into(), tile.try_into().unwrap());
        let found = chances(&game, target, Some(&abridged), &stopped);
        for (found, searched) in found.into_iter().zip(chances(&game, target, None, &limits)) {
            assert!((found.unwrap_or(-1.0) - searched.unwrap_or(-1.0)).abs() < 1e-5, "{text}");
        }
    }
}
