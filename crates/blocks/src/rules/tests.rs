//! Reading and checking rule sets.

use serde_json::json;

use super::{Clear, Spin, Streak, WrittenRules};
use crate::grid::piece::Turn;
use crate::tests::rules;

#[test]
fn rules_that_cannot_be_played_are_refused_with_the_field_at_fault() {
    let piece = |name, shape: &[&str]| json!({ "width": 4, "height": 4, "pieces": ["T", { "name": name, "shape": shape }] });
    for (written, words) in [
        (json!("newest"), "not one of the presets modern, classic"),
        (json!({ "preset": 3 }), "preset: expected"),
        (
            json!({ "width": 17 }),
            "width: invalid value: integer `17`, expected a whole number from 4 to 16",
        ),
        (json!({ "height": null }), "height: invalid type"),
        (json!({ "gravity": 1 }), "unknown field `gravity`"),
        (json!({ "movement": "ars" }), "movement: unknown variant"),
        (json!({ "pieces": [] }), "pieces: give from 1"),
        (json!({ "pieces": ["I", "Q"] }), "pieces[1]: \"Q\" is not one of"),
        (json!({ "pieces": ["I", "i"] }), "pieces[1]: \"I\" is named twice"),
        (json!({ "pieces": [{ "name": "V" }] }), "pieces[0]: missing field `shape`"),
        (piece("<b>", &["#"]), "pieces[1]: name:"),
        (piece("V", &["#.", ".#"]), "pieces[1]: shape: its cells are not all joined"),
        (piece("V", &["#.", "###"]), "shape: row 2 has 3 cells"),
        (piece("V", &[".."]), "shape: it has no cell"),
        (piece("V", &["#########"]), "shape: it is over 8"),
        (piece("V", &["#####"]), "5 cells wide, but `width` is 4"),
        (piece("V", &["#"; 5]), "in no facing"),
        (json!({ "attack": { "rows": [256] } }), "attack.rows[0]"),
        (json!({ "attack": { "combo_factor": -1 } }), "attack.combo_factor"),
        (json!({ "garbage": { "chance": 2 } }), "garbage.chance"),
        (json!({ "garbage": { "rows": [] } }), "garbage.rows"),
        (json!({ "kicks": { "own": { "Q": {} } } }), "kicks.own: no piece is named \"Q\""),
        (json!({ "kicks": { "own": { "T": { "NN": [] } } } }), "two of N, E, S and W"),
        (json!({ "kicks": { "own": { "*": { "NS": [[0, -4]] } } } }), "at most 3 cells"),
        (json!({ "scoring": { "rows": [] } }), "scoring.rows"),
        (json!({ "scoring": { "spin": [-1] } }), "scoring.spin[0]"),
        (json!({ "scoring": { "back_to_back": -1 } }), "scoring.back_to_back"),
    ] {
        let why = WrittenRules(written).resolve().unwrap_err().detail;
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn a_preset_is_found_in_either_case() {
    for written in [json!("CLASSIC"), json!({ "preset": "Classic" })] {
        assert_eq!(WrittenRules(written).resolve().unwrap().preset_name(), Some("classic"));
    }
}

/// If this fails, mend the code and not the test: rule files keep their meaning.
#[test]
fn a_rule_file_merges_over_its_preset() {
    let file = WrittenRules::parse(include_str!(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/data/rules-v1.toml"
    )))
    .unwrap()
    .resolve()
    .unwrap();
    let expected = json!({
        "width": 6, "height": 20, "pieces": ["I", { "name": "V", "shape": ["#.", "##"] }], "randomizer": "reroll",
        "movement": "no_kicks", "top_out": "block_out", "previews": 1, "hold": false, "max_pieces": 1000,
        "scoring": { "rows": [1, 5], "spin": [], "mini_spin": [], "perfect_clear": [], "back_to_back": 1.0, "combo": 0, "per_piece": 0, "rows_per_level": 10 },
    });
    assert_eq!(json!(file.set), expected);
    assert_eq!(rules(expected).set, file.set, "resolved rules read back");
    assert_eq!(
        (
            file.preset_name(),
            rules(json!({ "preset": "research", "pieces": ["S", "Z"] })).preset_name()
        ),
        (None, Some("sz"))
    );
    assert!(
        WrittenRules::parse("width = 6\nheight = \n")
            .is_err_and(|why| why.detail.contains("line 2"))
    );
}

#[test]
fn the_largest_rule_set_is_read_and_a_larger_document_is_not() {
    let piece = |number| format!("{{ name = 'p{number}', shape = {:?} }}", ["#......."; 8]);
    let toml = format!("pieces = [{}]", (0..64).map(piece).collect::<Vec<_>>().join(", "));
    assert_eq!(WrittenRules::parse(&toml).unwrap().resolve().unwrap().pieces.len(), 64);
    let list = json!(vec![0; 20_000]);
    for text in [format!("pieces = {list}"), json!({ "pieces": list }).to_string()] {
        assert!(
            WrittenRules::parse(&text)
                .is_err_and(|why| why.kind == tilewright_core::InvalidKind::TooLarge)
        );
    }
}

#[test]
fn versus_sends_what_its_table_says() {
    let sent = |rules: &super::Rules, (rows, spin, empties_field), (combo, back_to_back)| {
        rules.set.attack.rows(Clear { rows, spin, empties_field }, Streak { combo, back_to_back })
    };
    let (versus, calm) = (rules(json!("versus")), (0, false));
    let by_rows = |spin| [0, 1, 2, 3, 4].map(|rows| sent(&versus, (rows, spin, false), calm));
    assert_eq!(by_rows(Spin::None), [0, 0, 1, 2, 4]);
    assert_eq!(by_rows(Spin::Full)[..4], [0, 2, 4, 6]);
    assert_eq!(by_rows(Spin::Mini)[..3], [0, 0, 1]);
    let single = (1, Spin::None, false);
    let combos: Vec<_> = (0..13).map(|combo| sent(&versus, single, (combo, true))).collect();
    assert_eq!(combos, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5]);
    assert_eq!(sent(&versus, (0, Spin::Full, false), (5, true)), 0);
    assert_eq!(sent(&versus, (4, Spin::None, true), (2, true)), 4 + 1 + 1 + 10);

    let multiplied =
        rules(json!({ "preset": "versus", "attack": { "combo": [], "combo_factor": 0.25 } }));
    assert_eq!(sent(&multiplied, (2, Spin::Full, false), (3, true)), 8);
    assert!(versus.set.attack.exists() && !rules(json!("modern")).set.attack.exists());
}

#[test]
fn a_higher_start_puts_off_the_first_new_level() {
    let scoring = &rules(json!("classic")).set.scoring;
    for (start_level, rows) in
        [(1, 10), (6, 60), (10, 100), (16, 100), (17, 110), (19, 130), (20, 140)]
    {
        let gained = [rows - 1, rows, rows + 10].map(|own| scoring.levels_gained(own, start_level));
        assert_eq!(gained, [0, 1, 2], "{start_level}");
    }
}

#[test]
fn each_kick_table_is_chosen_by_its_key() {
    let kicks = |written, piece, from, turn| {
        json!(rules(json!({ "kicks": written })).set.kicks.of(piece, piece == "I", from, turn))
    };
    let own = json!({ "own": { "*": { "NS": [[0, 2]] }, "T": { "NS": [] } } });
    for (found, expected) in [
        (kicks(json!({}), "I", 0, Turn::Anticlockwise), json!([[-1, 0], [2, 0], [-1, 2], [2, -1]])),
        (
            kicks(json!({ "i": "srs_plus" }), "I", 0, Turn::Anticlockwise),
            json!([[-1, 0], [2, 0], [2, -1], [-1, 2]]),
        ),
        (
            kicks(json!({ "i": "srs_plus" }), "I", 1, Turn::Anticlockwise),
            json!([[-1, 0], [2, 0], [-1, -2], [2, 1]]),
        ),
        (kicks(json!({}), "T", 3, Turn::Half), json!([[-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]])),
        (kicks(json!({}), "I", 2, Turn::Half), json!([[0, -1]])),
        (kicks(json!({ "half_turn": "short" }), "T", 1, Turn::Half), json!([[1, 0]])),
        (kicks(json!({ "half_turn": "none" }), "T", 1, Turn::Half), json!([])),
        (kicks(own.clone(), "S", 0, Turn::Half), json!([[0, 2]])),
        (kicks(own, "T", 0, Turn::Half), json!([])),
    ] {
        assert_eq!(found, expected);
    }
}
