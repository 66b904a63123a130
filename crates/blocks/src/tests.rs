//! Scoring, endings, chance and assist, and what the other tests of blocks share.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::{
    Bot as _, Budget, Depth, Game, Invalid, Nodes, SearchLimits, Seed, Storable, conformance,
};

use super::*;
use crate::grid::cells::Cells;
use crate::grid::field::Field;
use crate::rules::Rules;

pub fn rules(written: Value) -> Arc<Rules> {
    WrittenRules(written).resolve().unwrap()
}

pub fn try_game(setup: Value, seed: u64) -> Result<Blocks, Invalid> {
    let setup = serde_json::from_value(setup).unwrap();
    Blocks::start(setup, &mut Seed::from(seed).for_start())
}

pub fn game(setup: Value) -> Blocks {
    try_game(setup, 1).unwrap()
}

fn odd_pieces() -> Value {
    let drawn = [
        ("dot", "#"),
        ("V", "#./##"),
        ("F", ".##/##./.#."),
        ("U", "#.#/###"),
        ("X", ".#./###/.#."),
        ("N", "##../.###"),
        ("ring", "###/#.#/###"),
        ("pole", "#/#/#/#/#/#/#/#"),
    ];
    drawn
        .map(|(name, shape)| json!({ "name": name, "shape": shape.split('/').collect::<Vec<_>>() }))
        .into()
}

/// Any half turn and kicks, with all-spin.
fn turning() -> impl Strategy<Value = [(&'static str, Value); 3]> {
    let pick = |choices: &[&'static str]| prop::sample::select(choices.to_vec());
    let kicks = prop::collection::vec([-3..=3, -3..=3], 0..=11);
    let own = prop::collection::btree_map(pick(&["NE", "EN", "SW", "WS", "NS", "EW"]), kicks, 0..3);
    let tables = (pick(&["srs", "srs_plus"]), pick(&["none", "short", "srs_plus"]), own);
    (any::<bool>(), pick(&["mini", "full"]), tables).prop_map(
        |(half_turn, all_spin, (i, half, own))| {
            let kicks = json!({ "i": i, "half_turn": half, "own": { "*": own } });
            [("half_turn", half_turn.into()), ("all_spin", all_spin.into()), ("kicks", kicks)]
        },
    )
}

/// Any movement, ending and size, with the usual pieces or odd ones, and a stack of any height.
pub fn rules_and_fields() -> impl Strategy<Value = (Arc<Rules>, Field)> {
    let pick = |choices: &[&'static str]| prop::sample::select(choices.to_vec());
    let written = (
        prop_oneof![Just((10, 20)), (4..=16_usize, 8..=40_u32)],
        pick(&["srs", "srs", "no_kicks", "drop"]),
        pick(&["lock_out", "block_out", "overflow"]),
        prop::bool::weighted(0.3),
        prop::option::of(turning()),
    );
    let stack = (0.0..1.2, 1..6_u32, any::<[[u64; 6]; 16]>());
    (written, stack).prop_map(|(((width, height), movement, top_out, is_odd, turning), (depth, sparseness, noise))| {
        let mut written = json!({ "width": width, "height": height, "movement": movement, "top_out": top_out });
        if is_odd {
            written["pieces"] = odd_pieces();
        }
        for (key, value) in turning.into_iter().flatten() {
            written[key] = value;
        }
        let (rules, mut field) = (rules(written), Field::empty(width));
        let top = ((f64::from(height) * depth) as usize).min(rules.usable_rows());
        for (column, [cut, words @ ..]) in field.0.iter_mut().zip(noise).take(width) {
            let cells = match sparseness {
                1 => words[0] | words[1] | words[2],
                2 => words[0] | words[1],
                more => words.iter().take(more as usize - 2).fold(u64::MAX, |cells, word| cells & word),
            };
            *column = cells & ((1 << top.saturating_sub(cut as usize % 4)) - 1);
        }
        field.place(Cells::default());
        (rules, field)
    })
}

/// A stack that an I can climb, to lock wholly above the field on the left.
pub fn ledge() -> Vec<&'static str> {
    [vec!["##........"], vec!["#########."; 19]].concat()
}

/// Makes a move, and gives the state.
fn place(game: &mut Blocks, cells: Value, use_hold: bool) -> Result<Value, String> {
    let action =
        Move { cells: serde_json::from_value(cells).unwrap(), use_hold, spin: None, touch: None };
    game.play(action, &mut Seed::from(1).for_start()).map_err(|why| why.0)?;
    Ok(json!(game.view()))
}

fn points(state: &Value) -> Value {
    state["last"]["points"]
        .as_object()
        .unwrap()
        .clone()
        .into_iter()
        .filter(|(_, points)| points != 0)
        .collect()
}

#[test]
fn it_conforms_under_any_rules() {
    for (rules, moves) in [
        (json!("modern"), 60),
        (json!("classic"), 60),
        (json!("sz"), 60),
        (
            json!({ "preset": "versus", "all_spin": "mini", "garbage": { "chance": 0.3, "cap": 3 } }),
            60,
        ),
        (json!({ "preset": "research", "height": 6, "hold": true, "previews": 1 }), 200),
        (json!({ "pieces": odd_pieces(), "width": 16, "height": 40, "max_pieces": 30 }), 60),
        (json!({ "width": 4, "height": 4, "previews": 0 }), 60),
    ] {
        let setup = || Setup { rules: WrittenRules(rules.clone()), ..Setup::default() };
        assert_eq!(
            conformance::check::<Blocks>(setup, &Models::default(), moves),
            Bot::CATALOGUE.len()
        );
    }
}

#[test]
fn each_source_of_points_is_counted() {
    let (well, slot) = (["#########."; 4], ["##........", "#...######", "##.#######"]);
    let (upright, spun) =
        (json!([[9, 0], [9, 1], [9, 2], [9, 3]]), json!([[1, 1], [2, 1], [3, 1], [2, 0]]));
    for (setup, cells, expected) in [
        (
            json!({ "field": well, "piece": "I" }),
            &upright,
            json!({ "rows": 800, "perfect_clear": 2000 }),
        ),
        (
            json!({ "field": well[..1], "piece": "I", "combo": 2, "back_to_back": true }),
            &upright,
            json!({ "rows": 100, "combo": 100 }),
        ),
        (json!({ "field": slot, "piece": "T" }), &spun, json!({ "spin": 1200 })),
        (
            json!({ "field": slot, "piece": "T", "back_to_back": true, "level": 3 }),
            &spun,
            json!({ "spin": 3600, "back_to_back": 1800 }),
        ),
        (json!({ "field": slot, "piece": "T", "rules": "classic" }), &spun, json!({ "rows": 100 })),
        (
            json!({ "field": [".#########"], "piece": "T" }),
            &json!([[0, 0], [0, 1], [0, 2], [1, 1]]),
            json!({ "spin": 200 }),
        ),
        (
            json!({ "piece": "I", "rules": { "scoring": { "per_piece": 7 } } }),
            &upright,
            json!({ "per_piece": 7 }),
        ),
        (
            json!({ "field": well, "piece": "I", "rules": { "preset": "research", "scoring": { "rows": [1, 3] } } }),
            &upright,
            json!({ "rows": 6 }),
        ),
    ] {
        let mut game = game(setup.clone());
        let state = place(&mut game, cells.clone(), false).unwrap();
        assert_eq!(
            (points(&state), &state["last"]["gained"]),
            (expected, &json!(game.score())),
            "{setup}"
        );
    }
}

#[test]
fn streaks_and_levels_carry_from_move_to_move() {
    let mut game = game(json!({ "field": vec!["#########."; 13], "piece": "I", "queue": "IOII" }));
    let upright = json!([[9, 0], [9, 1], [9, 2], [9, 3]]);
    let square = json!([[0, 5], [0, 6], [1, 5], [1, 6]]);
    let seen = [&upright, &upright, &square, &upright, &upright].map(|cells| {
        let state = place(&mut game, cells.clone(), false).unwrap();
        json!([state["last"]["gained"], state["combo"], state["back_to_back"], state["level"]])
    });
    let expected = json!([
        [800, 1, true, 1],
        [1250, 2, true, 1],
        [0, 0, true, 1],
        [1200, 1, true, 2],
        [300, 2, false, 2]
    ]);
    assert_eq!(json!(seen), expected);
    assert_eq!(game.snapshot().field, [".........I", "OO.......I", "OO.......I"]);
}

#[test]
fn each_ending_ends_the_game() {
    let tower = ledge();
    let above = json!([[0, 20], [0, 21], [1, 20], [1, 21]]);
    let ends = |setup: Value, cells: &Value| {
        let mut game = game(setup);
        assert!(!game.is_over());
        place(&mut game, cells.clone(), false).unwrap();
        (game.is_over(), game.has_topped_out())
    };
    let flat = json!([[0, 20], [1, 20], [2, 20], [3, 20]]);
    assert_eq!(ends(json!({ "field": tower, "piece": "I" }), &flat), (true, true));
    assert_eq!(
        ends(
            json!({ "field": tower, "piece": "I", "queue": "I", "rules": { "top_out": "block_out" } }),
            &flat
        ),
        (false, false)
    );
    assert_eq!(
        ends(
            json!({ "field": vec!["....##...."; 19], "piece": "O" }),
            &json!([[4, 19], [4, 20], [5, 19], [5, 20]])
        ),
        (true, true)
    );
    assert_eq!(
        ends(
            json!({ "piece": "I", "rules": { "max_pieces": 1 } }),
            &json!([[0, 0], [1, 0], [2, 0], [3, 0]])
        ),
        (true, false)
    );
    assert!(
        place(
            &mut game(json!({ "field": tower, "piece": "O", "rules": "research" })),
            above,
            false
        )
        .is_err()
    );
    let no_room = |piece| {
        game(json!({ "field": vec!["#########."; 20], "piece": piece, "rules": "research" }))
            .is_over()
    };
    assert_eq!((no_room("O"), no_room("I")), (true, false));
}

#[test]
fn an_illegal_move_says_why_and_changes_nothing() {
    let setup = json!({ "field": ["#########.", "..########", "..########"], "piece": "O", "queue": "T", "can_hold": false });
    let mut game = game(setup);
    let before = json!(game.view());
    for (cells, use_hold, words) in [
        (json!([[0, 0], [0, 1], [1, 0], [1, 1]]), false, "cannot reach"),
        (json!([[0, 5], [0, 6], [1, 5], [1, 6]]), false, "would fall further"),
        (json!([[2, 0], [2, 1], [3, 0], [3, 1]]), false, "not all empty"),
        (json!([[254, 254], [254, 255], [255, 254], [255, 255]]), false, "inside the field"),
        (json!([[0, 3], [0, 4], [1, 3], [1, 4], [1, 4]]), false, "not the shape of O"),
        (json!([[0, 3], [9, 30]]), false, "not the shape of O"),
        (json!([[0, 3], [1, 3], [2, 3], [1, 4]]), true, "hold has been used"),
    ] {
        assert!(place(&mut game, cells, use_hold).is_err_and(|why| why.contains(words)), "{words}");
        assert_eq!(json!(game.view()), before);
    }
}

/// The pieces that a seed deals, when hold is used on one move.
fn dealt(rules: Value, seed: u64, count: usize, first_hold: u64) -> String {
    let mut game = try_game(json!({ "rules": rules }), seed).unwrap();
    let seen = game.snapshot();
    let (mut pieces, mut moves) = (seen.piece + &seen.queue.concat(), 0);
    while pieces.len() < count {
        let analysis =
            Bot::Dt10.search(&game, Budget::Depth(Depth::of::<1>()), &SearchLimits::default());
        let wanted =
            analysis.choices.iter().find(|choice| choice.action.use_hold == (moves == first_hold));
        let step =
            game.play(wanted.unwrap().action, &mut Seed::from(seed).for_move(moves)).unwrap();
        pieces.extend(step.drawn.names());
        moves += 1;
    }
    pieces[..count].into()
}

/// If this fails, mend the code and not the test: stored games replay from their seeds.
#[test]
fn a_seed_deals_the_same_pieces_in_every_release_whenever_hold_is_used() {
    for first_hold in [0, 5, u64::MAX] {
        assert_eq!(dealt(json!("modern"), 1, 21, first_hold), "TJLSOZIOLJSITZZJTLIOS");
    }
    assert_eq!(dealt(json!("classic"), 1, 21, u64::MAX), "TJIJTJTOLJJISOZJSJIOZ");
    assert_eq!(dealt(json!("research"), 1, 21, u64::MAX), "TJJJTJTOLLJIIOZJSJIOZ");
}

#[test]
fn each_randomizer_has_its_odds() {
    let repeats = |rules| {
        let pieces = dealt(rules, 2, 2100, u64::MAX).into_bytes();
        assert!(b"IOTSZJL".iter().all(|piece| {
            (250..350).contains(&pieces.iter().filter(|own| *own == piece).count())
        }));
        let whole_bags = pieces
            .chunks(7)
            .filter(|bag| b"IOTSZJL".iter().all(|piece| bag.contains(piece)))
            .count();
        (pieces.windows(2).filter(|pair| pair[0] == pair[1]).count(), whole_bags)
    };
    assert!(matches!(repeats(json!("modern")), (_, 300)));
    assert!(matches!(repeats(json!("classic")), (25..65, 0..20)));
    assert!(matches!(repeats(json!("research")), (250..350, 0..10)));
}

#[test]
fn offers_do_not_overlap_and_every_touch_gives_a_legal_move() {
    let game = game(
        json!({ "field": ["##.....###", "###.#.####"], "piece": "T", "assist": { "nodes": 500 } }),
    );
    let (limits, mut without_hold) = (SearchLimits::default(), game.clone());
    without_hold.observation.hand.may_hold = false;
    let ranking =
        Bot::Features.search(&without_hold, Budget::Nodes(Nodes::of::<500>()), &limits).choices;
    let ranking: Vec<_> = ranking.iter().map(|choice| choice.action.cells).collect();
    let offers: Vec<_> = game
        .own_offers(&Models::default(), &limits)
        .iter()
        .map(|offer| offer.action.cells)
        .collect();
    assert_eq!(offers.len(), 3);
    for (count, offer) in offers.iter().enumerate() {
        let is_apart = |cells: &&Cells| {
            offers[..count]
                .iter()
                .all(|earlier| earlier.iter().all(|cell| cells.distance_to(cell) > 0))
        };
        assert_eq!(ranking.iter().find(is_apart), Some(offer));
    }
    for cell in (0..10).flat_map(|x| (0..40).map(move |y| [x, y])) {
        let action = game.move_for_touch(cell, &Models::default(), &limits).unwrap();
        let nearest = ranking.iter().map(|cells| cells.distance_to(cell)).min().unwrap();
        let expected = offers
            .iter()
            .filter(|_| nearest == 0)
            .chain(&ranking)
            .find(|cells| cells.distance_to(cell) == nearest);
        assert_eq!(Some(&action.cells), expected, "{cell:?}");
        assert!(game.clone().play(action, &mut Seed::from(1).for_start()).is_ok());
    }
}

#[test]
fn a_touch_uses_hold_if_nothing_else_fits() {
    let rules = json!({ "preset": "research", "height": 4, "hold": true });
    let game =
        game(json!({ "rules": rules, "field": vec!["#########."; 4], "piece": "O", "hold": "I" }));
    assert_eq!(game.own_offers(&Models::default(), &SearchLimits::default()).iter().count(), 0);
    assert!(
        game.move_for_touch([0, 0], &Models::default(), &SearchLimits::default()).unwrap().use_hold
    );
}

#[test]
fn games_that_are_made_or_reopened_with_equal_rules_share_them() {
    let game = |height| try_game(json!({ "rules": { "height": height } }), 1).unwrap();
    let (first, other) = (game(17), game(18));
    for same in [game(17), Blocks::from_opening(first.opening()).unwrap()] {
        assert!(Arc::ptr_eq(&first.observation.rules, &same.observation.rules));
    }
    assert_eq!([first.rules().height, other.rules().height], [17, 18]);
}

#[test]
fn a_move_earns_the_spin_that_it_names_if_keys_make_that_one() {
    let open =
        (["#.........", "#.........", "#.########"], json!([[1, 0], [1, 1], [1, 2], [2, 1]]));
    let roofed =
        (["##........", "#...######", "##.#######"], json!([[1, 1], [2, 0], [2, 1], [3, 1]]));
    for ((field, cells), spin, outcome) in [
        (&open, None, Ok(("mini", 200))),
        (&open, Some("mini"), Ok(("mini", 200))),
        (&open, Some("none"), Ok(("none", 100))),
        (&open, Some("full"), Err("T cannot reach those cells by a full spin")),
        (&roofed, Some("full"), Ok(("full", 1200))),
        (&roofed, Some("none"), Err("T cannot reach those cells without a spin")),
    ] {
        let start = game(json!({ "field": field, "piece": "T" }));
        let action = serde_json::from_value(json!({ "cells": cells, "spin": spin })).unwrap();
        let step = start.clone().play(action, &mut Seed::from(1).for_start()).map_err(|why| why.0);
        let stored = step.map(|step| {
            let (mut bytes, mut again) = (Vec::new(), start.clone());
            Blocks::pack(step, &mut bytes);
            again.apply(Blocks::unpack(&bytes).unwrap().0).unwrap();
            json!([json!(again.view())["last"]["spin"], again.score()])
        });
        assert_eq!(stored, outcome.map(|own| json!(own)).map_err(String::from), "{spin:?}");
    }
}
