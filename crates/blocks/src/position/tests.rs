//! Garbage: how it arrives, is cancelled, rises and is recorded.

use serde_json::{Value, json};
use tilewright_core::{Budget, Depth, Game, Seed, Storable};

use crate::tests::{game, try_game};
use crate::{Blocks, Bot, Step};

fn step(game: &mut Blocks, cells: Value) -> Step {
    let action = serde_json::from_value(json!({ "cells": cells })).unwrap();
    game.play(action, &mut Seed::from(1).for_start()).unwrap()
}

fn square(x: u8, y: u8) -> Value {
    json!([[x, y], [x, y + 1], [x + 1, y], [x + 1, y + 1]])
}

#[test]
fn an_attack_cancels_and_the_rest_rises_up_to_the_cap_with_one_hole() {
    let field = [vec!["#........."], vec!["#########."; 4]].concat();
    let setup =
        json!({ "rules": "versus", "field": field, "piece": "I", "queue": "OOO", "incoming": 14 });
    let mut game = game(setup);
    let moves = [json!([[9, 0], [9, 1], [9, 2], [9, 3]]), square(2, 0), square(2, 10)];
    let seen = moves.map(|cells| {
        let (holes, state) = (step(&mut game, cells).holes.columns().len(), json!(game.view()));
        json!([state["last"]["attack"], state["last"]["risen"], state["incoming"], holes])
    });
    assert_eq!(json!(seen), json!([[4, 0, 10, 0], [0, 8, 2, 1], [0, 2, 0, 0]]));
    let rows = game.snapshot().field;
    assert_eq!(rows[..4], ["..OO......", "..OO......", "..OO......", "#.OO......"]);
    assert_eq!((rows.len(), rows[4].matches('.').count()), (14, 1));
    assert!(rows[4..].iter().all(|row| *row == rows[4]));
}

#[test]
fn garbage_that_blocks_the_spawn_or_overflows_ends_the_game() {
    for (rules, column, incoming, is_over) in [
        ("versus", "....#.....", 7, false),
        ("versus", "....#.....", 8, true),
        ("research", "#.........", 8, false),
        ("research", "##........", 9, true),
    ] {
        let rules = json!({ "preset": rules, "garbage": { "cap": 20 } });
        let setup = json!({ "rules": rules, "field": vec![column; 12], "piece": "O", "queue": "O", "incoming": incoming });
        let mut game = game(setup);
        step(&mut game, square(8, 0));
        assert_eq!(game.has_topped_out(), is_over, "{rules} {incoming}");
    }
}

fn under_stream(seed: u64, bot: &Bot, count: u64) -> (Blocks, Vec<Step>, Blocks) {
    let start =
        try_game(json!({ "rules": { "preset": "versus", "garbage": { "chance": 0.2 } } }), seed)
            .unwrap();
    let mut end = start.clone();
    let steps = (0..count).map(|moves| {
        let best = bot.analyze(&end, Budget::Depth(Depth::of::<2>())).best_move().unwrap();
        end.play(best, &mut Seed::from(seed).for_move(moves)).unwrap()
    });
    (start, steps.collect(), end)
}

/// If this fails, mend the code and not the test: stored games replay from their seeds.
#[test]
fn a_seed_brings_the_same_garbage_in_every_release_however_it_is_played() {
    for bot in [Bot::Dt10, Bot::Features] {
        let steps = under_stream(1, &bot, 40).1;
        let arrivals: String = steps.iter().map(|step| step.received.to_string()).collect();
        let holes: Vec<_> = steps.iter().flat_map(|step| step.holes.columns()).take(2).collect();
        assert_eq!(
            (arrivals.as_str(), holes),
            ("0000004000110000200101040000020000000020", vec![&2, &6])
        );
    }
}

#[test]
fn garbage_is_stored_and_replayed_and_an_impossible_step_changes_nothing() {
    let (mut game, steps, end) = under_stream(2, &Bot::Dt10, 40);
    assert!(steps.iter().any(|step| !step.holes.is_empty()));
    for step in steps {
        let (mut bytes, before) = (Vec::new(), json!(game.view()));
        Blocks::pack(step, &mut bytes);
        assert_eq!(Blocks::unpack(&bytes), Some((step, &[][..])));
        let more = [step.holes.columns(), &[0]].concat();
        for (key, value) in [("holes", json!(more)), ("holes", json!([10])), ("received", json!(3))]
        {
            let mut wrong = json!(step);
            wrong[key] = value;
            let why = game.apply(serde_json::from_value(wrong).unwrap()).unwrap_err();
            assert!(why.0.starts_with(key) && json!(game.view()) == before, "{why}");
        }
        game.apply(serde_json::from_value(json!(step)).unwrap()).unwrap();
    }
    assert_eq!(json!(game.view()), json!(end.view()));
}

#[test]
fn a_goal_in_rows_ends_the_game_and_a_start_level_multiplies() {
    let rules = json!({ "preset": "classic", "goal_rows": 2, "start_level": 19 });
    let mut game = game(json!({ "rules": rules, "field": vec!["..########"; 3], "piece": "O" }));
    step(&mut game, square(0, 0));
    assert_eq!((game.score(), game.is_over(), game.has_topped_out()), (1900, true, false));
}

#[test]
fn under_all_spin_a_piece_that_cannot_move_has_spun() {
    let (field, cells) = (["####..####", "###..#####"], json!([[3, 0], [4, 0], [4, 1], [5, 1]]));
    for (all_spin, attack) in [("none", 1), ("mini", 1), ("full", 4)] {
        let rules =
            json!({ "preset": "versus", "all_spin": all_spin, "attack": { "perfect_clear": 0 } });
        let mut game = game(json!({ "rules": rules, "field": field, "piece": "S" }));
        step(&mut game, cells.clone());
        assert_eq!(
            (&json!(game.view())["last"]["spin"], game.attack()),
            (&json!(all_spin), attack)
        );
    }
}
