//! The search against a published count and against a plain search, and its answers against the game.

use std::time::Instant;

use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::conformance::seeded;
use tilewright_core::{Budget, Game, Nodes, SearchLimits, Seed};

use super::*;
use crate::tests::{game, rules};
use crate::{Blocks, Bot};

const OPENER: &str = "####....##/####...###/####..####/####...###";

fn ask_within(fields: Value, budget: Budget) -> Result<PerfectClears, String> {
    let terms = serde_json::from_value(fields.clone()).unwrap();
    let query = PerfectClearQuery::new(serde_json::from_value(fields).unwrap(), terms);
    Ok(query.map_err(|why| why.detail)?.answer(budget, Instant::now(), &SearchLimits::default()))
}

fn ask(fields: Value) -> PerfectClears {
    ask_within(fields, Budget::Default).unwrap()
}

/// Plays a solution in a real game, and gives the rows that it leaves.
fn play(mut game: Blocks, solution: &Solution) -> Vec<String> {
    for planned in &solution.moves {
        let action = json!({ "cells": planned.placement.cells, "use_hold": planned.use_hold });
        game.play(serde_json::from_value(action).unwrap(), &mut Seed::from(1).for_start()).unwrap();
        assert_eq!(game.snapshot().field, planned.field);
    }
    game.snapshot().field
}

#[test]
fn the_published_share_of_queues_can_clear_the_opener() {
    let found = ask(json!({ "field": OPENER, "pattern": "*p4" }));
    assert_eq!((found.queues, found.solvable, found.complete), (Some(840), Some(514), true));
    let [can, cannot] = [("T", "IOS"), ("S", "ZOL")]
        .map(|(piece, queue)| ask(json!({ "field": OPENER, "piece": piece, "queue": queue })));
    assert_eq!(
        (can.solutions.is_empty(), cannot.solutions.len(), cannot.complete),
        (false, 0, true)
    );
}

#[test]
fn ten_pieces_clear_an_empty_field_in_different_ways() {
    let position = json!({ "piece": "T", "queue": "IOSZJLLOTI", "count": 5, "rows": 4 });
    let found = ask(position.clone());
    let mut fumens: Vec<_> = found.solutions.iter().map(|own| own.fumen.clone().unwrap()).collect();
    for (solution, fumen) in found.solutions.iter().zip(&fumens) {
        assert!(play(game(position.clone()), solution).is_empty());
        assert_eq!(fumen::Fumen::decode(fumen).unwrap().pages.len(), solution.moves.len() + 1);
    }
    fumens.dedup();
    assert_eq!(fumens.len(), 5);
    let cut_short = ask_within(position, Budget::Nodes(Nodes::of::<20>())).unwrap();
    assert_eq!((cut_short.solutions.len(), cut_short.complete), (0, false));
}

#[test]
fn one_tiling_is_one_solution_in_whatever_order() {
    let found = ask(json!({ "piece": "O", "queue": "OOOO", "count": 100 }));
    assert_eq!((found.solutions.len(), found.complete), (1, true));
}

#[test]
fn it_promises_no_more_than_it_has_searched() {
    let floating = ask(json!({ "field": "#######.../#########./..........", "piece": "J" }));
    assert!(!floating.complete);
    let rules = json!({ "goal_rows": 1 });
    assert!(
        ask(json!({ "rules": rules, "field": OPENER, "piece": "T", "queue": "IOS" }))
            .solutions
            .is_empty()
    );
}

#[test]
fn a_pattern_is_read_or_refused_with_its_cause() {
    let count = |pattern| {
        queue_pattern::queues(pattern, &rules(json!("modern"))).map(|all| (all.len(), all[0].len()))
    };
    for (pattern, expected) in [
        ("*!", (5040, 7)),
        ("t, [SZO]p2 *", (42, 4)),
        ("[^T]IO", (6, 3)),
        ("TIO\r\nSZL;*p2;", (44, 3)),
    ] {
        assert_eq!(count(pattern).unwrap(), expected);
    }
    for (pattern, words) in [
        ("", "empty"),
        ("[SZ", "not closed"),
        ("[SZ]p3", "a set of 2"),
        ("[]", "a set of 0"),
        ("é", "not one of"),
        ("*!*!", "up to 50000"),
    ] {
        assert!(count(pattern).is_err_and(|why| why.detail.contains(words)), "{pattern}");
    }
    let both = ask_within(json!({ "pattern": "*", "piece": "T" }), Budget::Default);
    assert!(both.is_err_and(|why| why.contains("takes no `piece`")));
}

#[test]
fn the_bot_takes_a_perfect_clear_that_the_rules_pay_for() {
    let rich = json!({ "scoring": { "perfect_clear": [20_000] } });
    for rules in [json!("versus"), rich] {
        for (field, queue) in [
            (OPENER, "TIOSZJ"),
            (OPENER, "ILTZSO"),
            ("####....../####....../####....../####......", "JLOTIS"),
        ] {
            let position = json!({ "rules": rules, "field": field, "piece": queue[..1], "queue": queue[1..], "hold": "T" });
            let (mut game, known) = (game(position.clone()), !ask(position).solutions.is_empty());
            let is_cleared = (0..7).any(|_| {
                let best = Bot::default()
                    .analyze(&game, Budget::Nodes(Nodes::of::<100_000>()))
                    .best_move();
                game.play(best.unwrap(), &mut Seed::from(1).for_start()).unwrap();
                game.snapshot().field.is_empty()
            });
            assert_eq!((known, is_cleared), (true, true), "{rules} {queue}");
        }
    }
}

/// Tries every legal move of that many pieces, without hold.
fn can_clear(game: &Blocks, pieces: usize) -> bool {
    let observation = &game.observation;
    pieces > 0
        && observation.placements(false).into_iter().any(|placement| {
            let action = observation.to_move(placement, false);
            let mut after = game.clone();
            after.play(action, &mut Seed::from(1).for_start()).unwrap();
            after.snapshot().field.is_empty() || can_clear(&after, pieces - 1)
        })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_finds_a_clear_just_when_a_plain_search_does(
        field in prop::collection::vec("[#.]{2}\\.#|\\.[#.]{3}", 0..4),
        queue in "[IOTLV]{3}",
        movement in "srs|drop",
    ) {
        let pieces = json!(["I", "O", "T", "L", { "name": "V", "shape": ["#.", "##"] }]);
        let rules = json!({ "width": 4, "pieces": pieces, "movement": movement, "hold": false });
        let position = json!({ "rules": rules, "field": field, "piece": queue[..1], "queue": queue[1..] });
        let found = ask(position.clone());
        prop_assert_eq!(!found.solutions.is_empty(), can_clear(&game(position.clone()), 3));
        prop_assert!(found.solutions.iter().all(|own| play(game(position.clone()), own).is_empty()));
    }
}
