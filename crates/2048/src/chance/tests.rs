use std::cell::RefCell;
use std::collections::HashMap;

use proptest::prelude::*;
use tilewright_core::conformance::seeded;
use tilewright_core::{Budget, Depth, Game, Nodes, SearchLimits, Seed};

use super::Forecast;
use super::lookahead::{quick_chances, risks};
use crate::search::Grid;
use crate::tests::{board, boards};
use crate::{Board, Bot, Direction, Rules, Setup, Target, Twenty48};

const ODDS: [f64; 2] = [0.9, 0.1];
const QUICK: Budget = Budget::Nodes(Nodes::of::<2_000>());

fn forecast(bot: &Bot, board: Board, target: Option<u64>) -> Forecast {
    let target = target.map(|tile| tile.try_into().unwrap());
    bot.forecast(&board.into(), target, QUICK, &SearchLimits::default(), None)
}

fn best_chance(forecast: &Forecast) -> Option<f64> {
    forecast.chance(forecast.analysis.best_move()?)
}

/// The best chance of making a tile within so many more moves, or with none of lasting through them.
fn plain(
    after: &Board,
    tile: Option<u64>,
    moves: u32,
    known: &mut HashMap<(u64, u32), f64>,
) -> f64 {
    if tile.is_some_and(|tile| after.largest_tile() >= tile) || moves == 0 {
        return f64::from(tile.is_none_or(|tile| after.largest_tile() >= tile));
    }
    if let Some(&chance) = known.get(&(after.key(), moves)) {
        return chance;
    }
    let mut sum = 0.0;
    for spawned in after.after_spawns().flatten() {
        let next = spawned.grid.after_moves().into_iter().flatten();
        let best = next.map(|next| plain(&next, tile, moves - 1, known)).fold(0.0, f64::max);
        sum += ODDS[usize::from(spawned.exponent - 1)] * best;
    }
    *known.entry((after.key(), moves)).or_insert(sum / f64::from(after.empty_count()))
}

#[test]
fn a_bot_that_is_given_a_target_takes_the_win() {
    let board = board("32 64 128 4/64 8 64 128/128 16 64 64/16 256 1024 1024");
    for bot in [Bot::Auto, Bot::Heuristic, Bot::Random] {
        let found = forecast(&bot, board, Some(2048));
        assert_eq!(
            board.slide(found.analysis.best_move().unwrap()).unwrap().0.largest_tile(),
            2048
        );
        assert_eq!(best_chance(&found), Some(1.0));
    }
}

#[test]
fn a_sure_win_is_not_put_off_on_any_size() {
    for text in ["512 512 0 0/1024 0 0 0/2 0 0 0/4 0 0 2", "512 512 0 0 0/1024 0 0 0 0/2 0 0 0 0"] {
        let mut game = Twenty48::from(board(text));
        for move_count in 0..2 {
            let best =
                forecast(&Bot::Auto, *game.board(), Some(2048)).analysis.best_move().unwrap();
            game.play(best, &mut Seed::from(1).for_move(move_count)).unwrap();
        }
        assert!(game.is_won(), "{text}");
    }
}

#[test]
fn the_default_bot_makes_a_distant_target_that_it_plays_for() {
    for seed in (1..=3).map(Seed::from) {
        let mut game = Twenty48::start(Setup::default(), &mut seed.for_start()).unwrap();
        let mut rng = seed.for_move(0);
        while game.board().largest_tile() < 4096 {
            let found = forecast(&Bot::Auto, *game.board(), Some(4096));
            let chances =
                found.analysis.choices.iter().map(|own| found.chance(own.action).unwrap());
            assert!(chances.is_sorted_by(|first, next| first + 1e-5 >= *next));
            game.play(found.analysis.best_move().expect("the game goes on"), &mut rng).unwrap();
        }
    }
}

#[test]
fn a_chance_is_given_only_where_it_is_known() {
    let chance = |text, target| best_chance(&forecast(&Bot::Auto, board(text), target));
    assert_eq!(chance("2 2 0 0 0/0 0 0 0 0/0 0 0 0 0", None), None);
    assert_eq!(chance("2 2 0 0 0/0 0 0 0 0/0 0 0 0 8", Some(8)), Some(1.0));
    assert_eq!(chance("2 2 0/0 0 0/0 0 0", None), Some(0.0));
    assert_eq!(chance("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0", Some(1 << 40)), Some(0.0));
    let rules = Rules { four_probability: 0.5, ..Rules::STANDARD };
    let game = Twenty48::new(rules, board("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0")).unwrap();
    assert_eq!(
        best_chance(&Bot::Auto.forecast(&game, None, QUICK, &SearchLimits::default(), None)),
        None
    );
}

#[test]
fn a_new_game_has_the_chances_that_the_default_bot_achieves() {
    let start = board("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0");
    for bot in [Bot::Auto, Bot::Snake] {
        let chance = |tile| best_chance(&forecast(&bot, start, Some(tile))).unwrap();
        assert!(
            chance(2048) > 0.995 && (0.7..0.82).contains(&chance(32768)) && chance(65536) < 0.1
        );
    }
}

#[test]
fn play_for_a_target_on_a_solved_board_makes_it_as_often_as_it_says() {
    let (games, mut promised, mut made) = (300, 0.0, 0.0);
    for seed in (0..games).map(Seed::from) {
        let setup = Setup { rows: Some(4), cols: Some(2), ..Setup::default() };
        let mut game = Twenty48::start(setup, &mut seed.for_start()).unwrap();
        promised += best_chance(&forecast(&Bot::Auto, *game.board(), Some(256))).unwrap();
        let mut rng = seed.for_move(0);
        while game.board().largest_tile() < 256
            && let Some(best) = forecast(&Bot::Auto, *game.board(), Some(256)).analysis.best_move()
        {
            game.play(best, &mut rng).unwrap();
        }
        made += f64::from(game.board().largest_tile() >= 256);
    }
    assert!((promised - made).abs() < 0.06 * games as f64, "{promised} and {made}");
}

#[test]
fn each_depth_is_shown_and_the_last_is_the_answer() {
    let (game, shown) =
        (board("512 256 64 8/4 32 16 2/0 4 2 0/0 0 2 0").into(), RefCell::new(Vec::new()));
    let show = |own: Forecast| shown.borrow_mut().push((own.analysis.depth, best_chance(&own)));
    let budget = Budget::Depth(Depth::of::<3>());
    let found = Bot::Auto.forecast(&game, None, budget, &SearchLimits::default(), Some(&show));
    let (depths, chances): (Vec<_>, Vec<_>) = shown.take().into_iter().unzip();
    assert_eq!((depths, chances[2]), (vec![1, 2, 3], best_chance(&found)));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn chances_on_a_solved_board_are_those_of_plain_expectimax(
        board in prop_oneof![boards(2, 2, 4), boards(2, 3, 3), boards(3, 2, 3)],
        tile in prop::sample::select(vec![16, 32]),
    ) {
        let (found, mut known) = (forecast(&Bot::Auto, board, Some(tile)), HashMap::new());
        for way in board.legal_moves() {
            let expected = plain(&board.slide(way).unwrap().0, Some(tile), 64, &mut known);
            prop_assert!((found.chance(way).unwrap() - expected).abs() < 1e-6);
            prop_assert!(best_chance(&found).unwrap() > expected - 1e-5);
        }
    }

    #[test]
    fn the_next_few_moves_are_worked_out_exactly(board in boards(2, 3, 5)) {
        let target = Target::twice_largest(&board);
        let quick = quick_chances(&board, target, ODDS, &SearchLimits::default()).unwrap_or_default();
        for way in board.legal_moves() {
            let of = |tile, moves| plain(&board.slide(way).unwrap().0, tile, moves, &mut HashMap::new());
            prop_assert!((risks(&board, ODDS)[way as usize].unwrap() + of(None, 4) - 1.0).abs() < 1e-9);
            let (tile, quick) = (Some(target.tile()), quick[way as usize].unwrap_or(0.0));
            prop_assert!((of(tile, 1) - 1e-6..=of(tile, 5) + 1e-6).contains(&quick));
        }
    }

    #[test]
    fn any_4x4_board_has_chances_that_fall_with_the_target(board in prop_oneof![boards(4, 4, 9), boards(4, 4, 40)]) {
        let chances = [2048, 16384, 1 << 17, 1 << 40].map(|tile| forecast(&Bot::Auto, board, Some(tile)));
        for way in Direction::ALL {
            let chances = chances.each_ref().map(|own| own.chance(way));
            prop_assert!(chances.iter().all(|own| own.is_some_and(|own| (0.0..=1.0).contains(&own)) == board.slide(way).is_some()));
            prop_assert!(chances[0] >= chances[2]);
        }
    }
}
