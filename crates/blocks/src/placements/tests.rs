//! The generator against the published counts, the search for keys, and a mover of the tests' own.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::conformance::seeded;
use tilewright_core::{SearchControl, SearchLimits, ThreadExecutor, with_best_instructions};

use super::reach::count;
use super::*;
use crate::grid::cells::Cells;
use crate::grid::field::Field;
use crate::grid::piece::Piece;
use crate::rules::{Rules, Spin};
use crate::tests::{game, rules, rules_and_fields};

/// The rules' text, step by step: a piece is its cells around a centre.
struct PlainMover<'a> {
    field: &'a Field,
    name: &'a str,
    cells: Vec<[i32; 2]>,
    centre: [i32; 2],
    facing: usize,
    /// The try that the last action took, if it was a turn.
    kick: Option<usize>,
}

impl<'a> PlainMover<'a> {
    fn spawn(field: &'a Field, name: &'a str) -> Self {
        let cells = match name {
            "I" => [[-1, 0], [0, 0], [1, 0], [2, 0]],
            "O" => [[0, 0], [1, 0], [0, 1], [1, 1]],
            "T" => [[-1, 0], [0, 0], [1, 0], [0, 1]],
            "L" => [[-1, 0], [0, 0], [1, 0], [1, 1]],
            "J" => [[-1, 0], [0, 0], [1, 0], [-1, 1]],
            "S" => [[-1, 0], [0, 0], [0, 1], [1, 1]],
            _ => [[-1, 1], [0, 1], [0, 0], [1, 0]],
        };
        Self { field, name, cells: cells.into(), centre: [4, 19], facing: 0, kick: None }
    }

    fn is_filled(&self, [dx, dy]: [i32; 2]) -> bool {
        let (x, y) = (self.centre[0] + dx, self.centre[1] + dy);
        !(0..10).contains(&x) || y < 0 || self.field.0[x as usize] >> y & 1 == 1
    }

    fn shift(&mut self, cells: &[[i32; 2]], [dx, dy]: [i32; 2]) -> bool {
        let fits = cells.iter().all(|[x, y]| !self.is_filled([x + dx, y + dy]));
        if fits {
            (self.cells, self.centre, self.kick) =
                (cells.into(), [self.centre[0] + dx, self.centre[1] + dy], None);
        }
        fits
    }

    /// The centre's shift, and kicks 2 to 5.
    fn table(&self, from: usize, to: usize) -> [[i32; 2]; 5] {
        match (self.name, from, to) {
            ("I", 0, 1) | ("I", 3, 2) => [[1, 0], [-2, 0], [1, 0], [-2, -1], [1, 2]],
            ("I", 1, 2) | ("I", 0, 3) => [[0, -1], [-1, 0], [2, 0], [-1, 2], [2, -1]],
            (name, _, 1) if name != "I" => [[0, 0], [-1, 0], [-1, 1], [0, -2], [-1, -2]],
            (name, _, 3) if name != "I" => [[0, 0], [1, 0], [1, 1], [0, -2], [1, -2]],
            _ => self.table(to, from).map(|[x, y]| [-x, -y]),
        }
    }

    fn turn(&mut self, way: i32) -> bool {
        let to = (self.facing as i32 + way).rem_euclid(4) as usize;
        let cells: Vec<_> = self.cells.iter().map(|[x, y]| [way * y, -way * x]).collect();
        let [shift, kicks @ ..] = self.table(self.facing, to);
        let mut tries = [[0, 0]].into_iter().chain(kicks);
        let kick = tries.position(|[dx, dy]| self.shift(&cells, [shift[0] + dx, shift[1] + dy]));
        (self.facing, self.kick) = (to, kick);
        kick.is_some()
    }

    /// Every key must have an effect. Gives the cells and the spin that it locks with.
    fn play(mut self, keys: &[Key]) -> (BTreeSet<[i32; 2]>, Spin) {
        let (&Key::Drop, moves) = keys.split_last().unwrap() else {
            panic!("{keys:?} do not end in a drop")
        };
        for key in moves {
            assert!(match key {
                Key::Left => self.shift(&self.cells.clone(), [-1, 0]),
                Key::Right => self.shift(&self.cells.clone(), [1, 0]),
                Key::Down => self.shift(&self.cells.clone(), [0, -1]),
                Key::Cw => self.name != "O" && self.turn(1),
                Key::Ccw => self.name != "O" && self.turn(-1),
                Key::Half | Key::Drop => false,
            });
        }
        while self.shift(&self.cells.clone(), [0, -1]) {}
        let corners = [[-1, 1], [1, 1], [1, -1], [-1, -1]].map(|corner| self.is_filled(corner));
        let spin = match self.kick {
            Some(kick)
                if self.name == "T"
                    && corners.iter().filter(|&&is_filled| is_filled).count() >= 3 =>
            {
                if kick == 4 || (corners[self.facing] && corners[(self.facing + 1) % 4]) {
                    Spin::Full
                } else {
                    Spin::Mini
                }
            }
            _ => Spin::None,
        };
        (self.cells.iter().map(|[x, y]| [self.centre[0] + x, self.centre[1] + y]).collect(), spin)
    }
}

fn check_keys(rules: &Rules, field: &Field, piece: &Piece) {
    for (cells, (spin, keys)) in Routes::new(rules, field, piece, &SearchLimits::default()).0 {
        let expected = (cells.iter().map(|cell| cell.map(i32::from)).collect(), spin);
        assert_eq!(
            PlainMover::spawn(field, &piece.name).play(&keys),
            expected,
            "{keys:?} on {field:?}"
        );
    }
}

#[test]
fn the_published_placements_are_found_with_keys_that_reach_them() {
    let cases =
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/placements.jsonl"))
            .lines();
    let as_set = |placements: &Value| -> BTreeSet<_> {
        placements
            .as_array()
            .unwrap()
            .iter()
            .map(|one| json!([one["cells"], one["lines"], one["spin"]]).to_string())
            .collect()
    };
    for case in cases.map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let under =
            |rules| game(json!({ "rules": rules, "field": case["field"], "piece": case["piece"] }));
        let (modern, count) =
            (under("modern"), |placements: &Value| json!(placements.as_array().unwrap().len()));
        let found = &json!(modern.placements(&SearchLimits::default()))["placements"];
        assert_eq!(
            (as_set(found), count(found)),
            (as_set(&case["placements"]), count(&case["placements"])),
            "{case}"
        );
        assert_eq!(
            count(&json!(under("research").placements(&SearchLimits::default()))["placements"]),
            case["drops"],
            "{case}"
        );
        let observation = &modern.observation;
        check_keys(
            &observation.rules,
            &observation.field,
            observation.rules.piece(observation.hand.piece),
        );
    }
}

/// `benches/perft.rs` has the two longest.
#[test]
fn perft_gives_the_published_counts() {
    for (queue, nodes) in [
        ("I", 17),
        ("IO", 153),
        ("IOL", 5_266),
        ("IOLJ", 188_374),
        ("IOLJS", 3_497_187),
        ("IIIIII", 33_325_345),
    ] {
        assert_eq!(
            Perft::new(queue).unwrap().count(&ThreadExecutor::new(2), |_, _| ()),
            Some(nodes),
            "{queue}"
        );
    }
}

#[test]
fn a_dropped_piece_is_turned_and_then_shifted() {
    let rules = rules(json!("research"));
    let routes = Routes::new(
        &rules,
        &Field::empty(10),
        rules.piece(rules.piece_named("I").unwrap()),
        &SearchLimits::default(),
    );
    let upright = Cells::from(vec![[7, 0], [7, 1], [7, 2], [7, 3]]);
    assert_eq!(routes.0[&upright].1, [Key::Cw, Key::Right, Key::Right, Key::Drop]);
}

#[test]
fn a_long_search_for_keys_can_be_paused_and_ignores_a_stop() {
    struct Refusals(std::cell::Cell<u32>);
    impl SearchControl for Refusals {
        fn proceed(&self) -> bool {
            self.0.update(|count| count + 1);
            false
        }
    }
    let field =
        [["#...#...#...#...", "................", "................", "................"]; 9];
    let game = game(
        json!({ "rules": { "width": 16, "height": 40 }, "field": field.as_flattened(), "piece": "T" }),
    );
    let refusals = Refusals(0.into());
    assert_eq!(json!(game.placements(&refusals)), json!(game.placements(&SearchLimits::default())));
    assert!(refusals.0.get() > 10);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_generator_finds_what_a_search_by_keys_does((rules, field) in rules_and_fields()) {
        prop_assert_eq!(rules.blocks_any_spawn(&field), rules.pieces.iter().any(|piece| rules.blocks_spawn(&field, piece)));
        for piece in &rules.pieces {
            let (found, routes) = (all(&rules, &field, piece), Routes::new(&rules, &field, piece, &SearchLimits::default()).0);
            let as_list = |cells: Cells, spin| (cells.iter().collect::<Vec<_>>(), spin);
            prop_assert_eq!(
                found.iter().map(|one| as_list(one.cells(piece), one.spin)).collect::<BTreeSet<_>>(),
                routes.iter().map(|(&cells, &(spin, _))| as_list(cells, spin)).collect::<BTreeSet<_>>(),
                "{}", piece.name
            );
            for &placement in found.iter().step_by(7) {
                let cells = placement.cells(piece);
                prop_assert_eq!(&Routes::to(&rules, &field, piece, placement).0[&cells], &routes[&cells]);
            }
            let tuned = with_best_instructions(#[inline(always)] || count(&rules, &field, piece));
            prop_assert_eq!((found.len(), tuned as usize), (routes.len(), routes.len()));
            if (rules.width, rules.height, json!(rules.set.movement), piece.is_standard) == (10, 20, json!("srs"), true) && json!(rules.set).get("all_spin").is_none() {
                check_keys(&rules, &field, piece);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// A table of a piece's own, though it changes nothing, takes the portable path.
    #[test]
    fn the_vector_path_agrees_with_the_portable_one(
        width in prop_oneof![Just(10), 4..=16_usize],
        half_turn: bool,
        top in 0..14_u32,
        noise: [[u16; 2]; 16],
    ) {
        let [vector, portable] = [json!({}), json!({ "*": {} })].map(|own| {
            rules(json!({ "width": width, "half_turn": half_turn, "all_spin": "mini", "kicks": { "own": own } }))
        });
        let mut field = Field::empty(width);
        for (column, [a, b]) in field.0.iter_mut().zip(noise).take(width) {
            *column = u64::from(a & b) & ((1 << top) - 1);
        }
        for piece in &vector.pieces {
            prop_assert_eq!(all(&vector, &field, piece), all(&portable, &field, piece));
        }
    }
}
