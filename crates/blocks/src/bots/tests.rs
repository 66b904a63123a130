//! The features against their definitions, and the searches against each other.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use serde_json::json;
use tilewright_core::conformance::seeded;
use tilewright_core::{Nodes, with_best_instructions};

use super::features::{AfterstateValues, Clearing, weigh};
use super::weights::ScoringWeights;
use super::*;
use crate::Query;
use crate::grid::field::Field;
use crate::grid::piece::Piece;
use crate::placements::{self, Placement};
use crate::tests::{game, ledge, rules, rules_and_fields};

fn depth(depth: u64) -> Budget {
    Budget::Depth(Depth::new(depth).unwrap())
}

fn nodes(nodes: u64) -> Budget {
    Budget::Nodes(Nodes::new(nodes).unwrap())
}

fn midgame(queue: &str) -> Blocks {
    let field = ["#.........", "##..###...", "###.#####.", "#####.###."];
    Query::checked(
        serde_json::from_value(json!({ "field": field, "piece": "L", "queue": queue })).unwrap(),
    )
    .unwrap()
}

/// A field's worth, cell by cell from the definitions.
fn plain_worth(rules: &Rules, field: &Field, backlog: i32, weights: &Weights) -> f32 {
    let (width, height) = (rules.width as i32, rules.height as i32);
    let filled = |x: i32, y: i32| {
        y < 0
            || if (0..width).contains(&x) { field.0[x as usize] >> y & 1 == 1 } else { y < height }
    };
    let count = |holds: &dyn Fn(i32, i32) -> bool| {
        (0..width).flat_map(|x| (0..62).map(move |y| (x, y))).filter(|&(x, y)| holds(x, y)).count()
            as f32
    };
    let heights: Vec<_> =
        (0..width).map(|x| (0..62).rfind(|&y| filled(x, y)).map_or(0, |y| y + 1)).collect();
    let is_hole = |x: i32, y| !filled(x, y) && y < heights[x as usize];
    let has_hole = |y| (0..width).any(|x| is_hole(x, y));
    let well = |x, y| {
        (0..=y)
            .rev()
            .take_while(|&lower| filled(x - 1, y) && filled(x + 1, y) && !filled(x, lower))
            .count()
    };
    let wells: Vec<usize> = (0..width).map(|x| (0..62).map(|y| well(x, y)).sum()).collect();
    let steps: Vec<_> = heights.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let diversity = |size: i32| {
        steps.iter().filter(|step| step.abs() == size).collect::<BTreeSet<_>>().len() as f32
    };
    let gaps = |y| (0..width).filter(|&x| !filled(x, y)).count();
    let slots: Vec<_> = (1..61)
        .filter(|&y| {
            (0..width).any(|x| {
                let [below, beside, above] = [y - 1, y, y + 1]
                    .map(|y| u8::from(filled(x - 1, y)) + u8::from(filled(x + 1, y)));
                heights[x as usize] < y
                    && [below, beside, above] == [2, 0, 1]
                    && (1..width - 1).contains(&x)
            })
        })
        .collect();
    let any_slot =
        |holds: &dyn Fn(i32) -> bool| f32::from(u8::from(slots.iter().any(|&y| holds(y))));
    let for_score = weights.for_score.unwrap_or_default();
    weights.row_transitions
        * (count(&|x, y| filled(x - 1, y) != filled(x, y))
            + count(&|x, y| x == width - 1 && filled(x, y) != filled(width, y)))
        + weights.column_transitions * count(&|x, y| filled(x, y - 1) != filled(x, y))
        + weights.holes * count(&is_hole)
        + weights.wells * wells.iter().sum::<usize>() as f32
        + weights.hole_depth * count(&|x, y| filled(x, y) && (0..y).any(|lower| !filled(x, lower)))
        + weights.rows_with_holes * (0..62).filter(|&y| has_hole(y)).count() as f32
        + (0..3).map(|size| weights.diversity[size] * diversity(size as i32)).sum::<f32>()
        + weights.bumpiness * steps.iter().map(|step| step.abs()).sum::<i32>() as f32
        + weights.peak * *heights.iter().max().unwrap() as f32
        + weights.crowding
            * heights.iter().map(|own| (own + backlog - height / 2).max(0).pow(2)).sum::<i32>()
                as f32
        + for_score.deepest_well * *wells.iter().max().unwrap() as f32
        + for_score.ready_rows
            * (0..62).filter(|&y| gaps(y) == 1 && !has_hole(y)).count().min(4) as f32
        + for_score.slots * any_slot(&|_| true)
        + for_score.ready_slot_rows
            * (any_slot(&|y| gaps(y - 1) == 1) + any_slot(&|y| gaps(y) == 3))
}

/// What [`weigh`] should find, a placement at a time.
fn plain_values(
    rules: &Rules,
    (field, backlog): (&Field, u8),
    piece: &Piece,
    placements: &[Placement],
    weights: &Weights,
) -> AfterstateValues {
    let mut plain = AfterstateValues::default();
    for (index, placement) in placements.iter().enumerate() {
        let mut after = *field;
        let rows = (after.place(placement.cells(piece)) >> placement.y) as u8;
        plain.worths.push(plain_worth(rules, &after, backlog.into(), weights));
        plain.clearings.extend((rows != 0).then_some(Clearing {
            index,
            rows,
            empties_field: after.top() == 0,
        }));
    }
    plain
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Whole weights keep the sums exact.
    #[test]
    fn the_features_follow_their_definitions(
        (rules, field) in rules_and_fields(),
        piece: prop::sample::Index,
        backlog in prop_oneof![Just(0), 0..9_u8],
        sizes in prop::array::uniform16((1..30_u8).prop_map(f32::from)),
    ) {
        let [row_transitions, column_transitions, holes, wells, hole_depth, rows_with_holes, bumpiness, peak, crowding, deepest_well, ready_rows, slots, ready_slot_rows, diversity @ ..] = sizes;
        let for_score = Some(ScoringWeights { deepest_well, ready_rows, slots, ready_slot_rows, ..ScoringWeights::default() });
        let weights = Weights { row_transitions, column_transitions, holes, wells, hole_depth, rows_with_holes, bumpiness, peak, crowding, diversity, for_score, ..Weights::default() };
        let piece = piece.get(&rules.pieces);
        let (all, mut portable, mut tuned) = (placements::all(&rules, &field, piece), AfterstateValues::default(), AfterstateValues::default());
        weigh(&rules, (&field, backlog), piece, &all, &weights, &mut portable);
        with_best_instructions(#[inline(always)] || weigh(&rules, (&field, backlog), piece, &all, &weights, &mut tuned));
        let plain = plain_values(&rules, (&field, backlog), piece, &all, &weights);
        prop_assert_eq!(&portable, &plain);
        prop_assert_eq!(portable, tuned);
    }
}

/// The fullest and the most ragged stacks that a byte holds, which random fields seldom are.
#[test]
fn no_sum_wraps_in_the_narrowest_words() {
    let weights = Weights {
        row_transitions: 1.0,
        wells: 1.0,
        bumpiness: 1.0,
        crowding: 1.0,
        ..Weights::default()
    };
    let dot = json!([{ "name": "dot", "shape": ["#"] }]);
    for width in 12..=16 {
        let rules = rules(json!({ "preset": "research", "width": width, "pieces": dot }));
        let piece = &rules.pieces[0];
        let stacks: [fn(usize) -> u64; 3] = [
            |x| if x == 0 { 0 } else { 0x7f },
            |x| 0x7f * (x as u64 % 2),
            |x| 0x7f * (!x as u64 % 2),
        ];
        for (stack, backlog) in stacks.iter().flat_map(|own| (0..=12).map(move |rows| (own, rows)))
        {
            let mut field = Field::empty(width);
            (0..width).for_each(|x| field.0[x] = stack(x));
            let (all, mut found) =
                (placements::all(&rules, &field, piece), AfterstateValues::default());
            weigh(&rules, (&field, backlog), piece, &all, &weights, &mut found);
            let plain = plain_values(&rules, (&field, backlog), piece, &all, &weights);
            assert_eq!(found, plain, "{width} wide, {backlog} rows to come");
        }
    }
}

#[test]
fn a_move_is_worth_its_landing_its_eroded_cells_and_its_field() {
    let game =
        game(json!({ "rules": "research", "field": ["#########.", "#########."], "piece": "I" }));
    let analysis = Bot::Dellacherie.search(&game, depth(1), &SearchLimits::default());
    // It lands at 1.5 and erodes 2 × 2. Every row is left with 2 transitions, and the columns have 10.
    assert_eq!(
        (analysis.choices[0].action.cells.x, analysis.choices[0].value),
        (9, -1.5 + 4.0 - 40.0 - 10.0)
    );
}

#[test]
fn a_beam_that_drops_nothing_agrees_with_the_full_search() {
    let mut game = midgame("T");
    game.observation.hand.may_hold = false;
    let ask = |budget| Bot::Features.search(&game, budget, &SearchLimits::default());
    let (full, beam) = (ask(depth(3)), ask(nodes(10_000_000)));
    assert_eq!(
        (beam.depth, beam.best_move(), beam.choices[0].value),
        (3, full.best_move(), full.choices[0].value)
    );
    assert_eq!(
        ask(Budget::Time(Duration::from_millis(1))).best_move(),
        full.best_move(),
        "with no deadline, it widens to the end"
    );
}

#[test]
fn beyond_the_previews_a_value_is_the_mean_over_the_pieces() {
    let value = |queue: &str| {
        let mut game = midgame(queue);
        game.observation.hand.may_hold = false;
        let choices = Bot::Dt10.search(&game, depth(2), &SearchLimits::default()).choices;
        choices
            .iter()
            .min_by_key(|choice| choice.action.cells.iter().collect::<Vec<_>>())
            .unwrap()
            .value
    };
    let mean = ["I", "O", "T", "S", "Z", "J", "L"].map(value).iter().sum::<f64>() / 7.0;
    assert!((value("") - mean).abs() < 1e-3);
}

#[test]
fn every_budget_ranks_every_move_and_is_kept() {
    let game = midgame("TOISZ");
    let legal = game.observation.placements(false).len() + game.observation.placements(true).len();
    for (budget, least_depth) in [(1, 1), (400, 2), (5_000, 6), (100_000, 6)] {
        let analysis = Bot::Features.search(&game, nodes(budget), &SearchLimits::default());
        assert!(
            analysis.complete && analysis.depth >= least_depth && analysis.choices.len() == legal
        );
        assert!(
            (budget / 2..budget * 3 / 2 + 100).contains(&analysis.stats.nodes),
            "{:?} of {budget}",
            analysis.stats
        );
    }
}

#[test]
fn a_stopped_search_answers_from_its_deepest_finished_depth() {
    struct StopAfter(Cell<u32>);
    impl SearchControl for StopAfter {
        fn proceed(&self) -> bool {
            self.0.replace(self.0.get().saturating_sub(1)) > 0
        }
    }
    for (budget, polls, reached) in
        [(nodes(1_000_000), 0, 1), (nodes(1_000_000), 20, 2), (depth(64), 20, 2)]
    {
        let analysis = Bot::Features.search(&midgame("TOISZ"), budget, &StopAfter(polls.into()));
        assert_eq!((analysis.complete, analysis.depth), (false, reached));
    }
}

#[test]
fn it_holds_for_a_spin_and_does_not_lock_itself_out() {
    let slot = game(
        json!({ "field": ["##........", "#...######", "##.#######"], "piece": "O", "hold": "T", "queue": "SZJLI" }),
    );
    let best = &slot.describe(
        &Bot::Features.search(&slot, depth(1), &SearchLimits::default()).choices,
        false,
        &SearchLimits::default(),
    )[0];
    assert_eq!(
        json!([json!(best)["spin"], json!(best)["lines"], json!(best)["use_hold"]]),
        json!(["full", 2, true])
    );

    let high = game(json!({ "field": ledge(), "piece": "I" }));
    for budget in [depth(1), depth(2), Budget::Default] {
        let choices = Bot::Features.search(&high, budget, &SearchLimits::default()).choices;
        let above: Vec<_> = choices.iter().filter(|choice| choice.action.cells.y >= 20).collect();
        assert!(
            !above.is_empty() && above.iter().all(|choice| choice.value == f64::from(line::LOST))
        );
    }
}

#[test]
fn a_fast_forward_plays_the_same_game_as_analysis() {
    for rules in [json!("modern"), json!({ "preset": "research", "height": 7 })] {
        let play = |observe| {
            let (start, player) = (game(json!({ "rules": rules })), (&Bot::Features, depth(1)));
            let game =
                Playout::play(start, 1.into(), player, 300, &SearchLimits::default(), observe)
                    .unwrap();
            (json!(game.end.view()), game.moves, game.stats)
        };
        assert_eq!(play(None), play(Some(&mut |_, _, _| ())));
    }
}

#[test]
fn hold_comes_back_with_the_next_piece() {
    let best = |hold| {
        let query = json!({ "field": vec!["#########."; 4], "piece": "O", "queue": "O", "hold": hold, "can_hold": false });
        let game = Query::checked(serde_json::from_value(query).unwrap()).unwrap();
        Bot::Dellacherie.search(&game, depth(2), &SearchLimits::default()).choices[0].value
    };
    assert!(best("I") > best("O"));
}

#[test]
fn auto_plays_for_what_the_rules_pay() {
    for (written, style) in [
        (json!("versus"), Style::Attack),
        (json!({ "preset": "versus", "goal_rows": 40 }), Style::Survival),
        (json!({ "previews": 0 }), Style::Score),
        (json!("classic"), Style::ScoreWithoutSpins),
        (json!({ "movement": "drop" }), Style::ScoreWithoutSpins),
        (json!({ "scoring": { "rows": [2000, 300, 500, 800] } }), Style::AnyClear),
        (json!({ "height": 10 }), Style::Survival),
        (json!("research"), Style::Survival),
    ] {
        assert_eq!(Style::paid_by(&rules(written.clone())), style, "{written}");
    }
    let auto = Bot::named(None, &rules(json!("sz")), &Models::default());
    assert!(matches!(auto, Ok(Bot::Patterns(_))));
}

#[test]
fn the_last_piece_takes_the_points_that_there_are() {
    let cleared = |max_pieces: u64| {
        let rules = json!({ "preset": "classic", "max_pieces": max_pieces });
        let mut game = game(
            json!({ "rules": rules, "field": vec!["#########."; 3], "piece": "L", "queue": "O" }),
        );
        let best = Bot::Features.analyze(&game, Budget::Default).best_move().unwrap();
        tilewright_core::Game::play(&mut game, best, &mut Seed::from(1).for_start()).unwrap();
        game.lines()
    };
    assert_eq!([cleared(100), cleared(1)], [0, 2]);
}

#[test]
fn it_clears_a_row_to_put_off_garbage_that_would_end_the_game() {
    let field = [vec!["######...."], vec!["########.#"; 12]].concat();
    let setup = json!({ "rules": "versus", "field": field, "piece": "I", "queue": "O", "can_hold": false, "incoming": 8 });
    let (game, limits) = (game(setup), SearchLimits::default());
    let moves =
        game.describe(&Bot::Features.search(&game, depth(1), &limits).choices, false, &limits);
    let is_safe = |own: &crate::RankedMove| own.value > -5e3;
    assert!(
        moves.iter().all(|own| is_safe(own) == (own.placement.lines > 0)) && is_safe(&moves[0])
    );
}
