//! Fields as text and as fumens.

use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::{Budget, Depth, Game, Seed, conformance};

use super::{Page, WrittenField};
use crate::tests::{game, rules};
use crate::{Bot, Query};

#[test]
fn a_field_is_read_in_each_of_its_forms() {
    let (rules, rows) = (rules(json!("modern")), ["T.........", "#LOZ..JSII"]);
    let read = |written: Value| {
        WrittenField(written).read(None, &rules).map(|own| own.picture).map_err(|why| why.detail)
    };
    let fumen = read(json!(rows)).unwrap().fumen().unwrap();
    let link = format!("https://example.org/?{}#english.js", fumen.replace('@', "%40"));
    for written in [
        json!(["..........", rows[0], rows[1]]),
        json!(rows.join("/")),
        json!(rows.join("\r\n") + "\n"),
        json!(json!(rows).to_string()),
        json!(fumen),
        json!(link),
    ] {
        assert_eq!(read(written).unwrap().lines(), rows);
    }
    assert_eq!(read(json!("v115@vhAAgH")).unwrap().lines(), [""; 0]);
    for (written, words) in [
        (json!([rows[0], "###"]), "row 2 has 3 cells"),
        (json!(["....é....."]), "row 1, column 5"),
        (json!(["##########"]), "row 1 is full"),
        (json!(vec![rows[0]; 41]), "it has 41 rows"),
        (json!([[1, 0]]), "row 1 has 2 cells"),
        (json!([{}]), "item 1 is not a string"),
        (json!("v110@7eEfAA4G"), "version 115"),
        (json!(fumen[..fumen.len() - 1]), "cut short"),
        (json!("v115@vh!AgH"), "'!' is not"),
        (json!("v115@"), "cut short"),
        (json!("#/".repeat(20_000)), "more than any field"),
        (json!(json!(vec![""; 20_000]).to_string()), "more than any field"),
    ] {
        assert!(read(written).is_err_and(|why| why.contains(words)), "{words}");
    }
}

#[test]
fn any_page_of_a_fumen_can_be_chosen() {
    let mut written = fumen::Fumen::default();
    let first = written.add_page();
    first.field[0][2] = fumen::CellColor::S;
    first.comment = Some("Place the T".into());
    first.piece = Some(fumen::Piece {
        kind: fumen::PieceType::T,
        rotation: fumen::RotationState::North,
        x: 5,
        y: 0,
    });
    (0..70).for_each(|_| _ = written.add_page());
    written.add_page().field[3][3] = fumen::CellColor::Grey;
    let page =
        |page: u64| position(json!({ "field": written.encode(), "page": page, "piece": "I" }));
    assert_eq!(page(1).unwrap()["field"], json!(["..S......."]));
    assert_eq!(
        page(72).unwrap()["field"],
        json!(["...#......", "..........", ".....T....", "..S.TTT..."])
    );
    assert!(page(73).is_err_and(|why| why.contains("its last is 72")));
}

fn position(query: Value) -> Result<Value, String> {
    let game = serde_json::from_value::<Query>(query).unwrap().checked();
    game.map(|game| json!(game.snapshot())).map_err(|why| why.detail)
}

#[test]
fn a_field_is_read_as_other_programs_write_it() {
    let field = |written: &Value| {
        position(json!({ "field": written, "piece": "T" })).unwrap()["field"].take()
    };
    let finder = format!("4\r\n{}", "XXXX______\r\n".repeat(4));
    assert_eq!(field(&json!(finder)), json!(["XXXX......"; 4].to_vec()));
    let digits = [[0; 10], [1, 1, 1, 0, 0, 0, 1, 1, 1, 8]];
    for written in [
        json!(digits),
        json!(json!(digits).to_string()),
        json!(digits.map(|row| row.map(|cell| cell.to_string()))),
        json!(digits.map(|row| row.map(|cell| cell > 0))),
        json!(digits.map(|row| row.map(|cell| (cell > 0).then_some("#")))),
        json!(["0000000000", "1110001111"]),
        json!("[[0 0 0 0 0 0 0 0 0 0]\n [1 1 1 0 0 0 1 1 1 1]]"),
        json!("array([[1., 1., 1., 0., 0., 0., 1., 1., 1., 1.]], dtype=float32)"),
        json!("[[True, True, True, False, False, False, True, True, True, True]]"),
        json!("['..........', '###...####']"),
        json!("```text\n|###___####|\n```"),
        json!("1;1;1;0;0;0;1;1;1;1\n"),
    ] {
        assert_eq!(field(&written), json!(["###...####"]), "{written}");
    }
}

#[test]
fn a_fumen_gives_its_pieces_unless_the_request_does() {
    let read = |query| {
        let seen = position(query).unwrap();
        json!([seen["field"], seen["hold"], seen["piece"], seen["queue"]])
    };
    assert_eq!(read(json!({ "field": "v115@HhB8HeA8CeH8AeG8JeFKJ" }))[2], "T");
    let quiz = "v115@bhC8CeD8JeAgWYAFLDmClcJSAVjiSAVG88AYS88AZv?jFD";
    let wrapped = format!(" {}\r\n  {}\n", &quiz[..20], &quiz[20..]);
    for field in [quiz.into(), wrapped, quiz.replace('?', "%3f"), format!("```\n{quiz}\n```")] {
        assert_eq!(
            read(json!({ "field": field })),
            json!([["###...####"], "O", "L", ["J", "S", "Z"]])
        );
    }
    let own = json!({ "field": quiz, "piece": "I", "queue": "", "hold": "T" });
    assert_eq!(read(own), json!([["###...####"], "T", "I", []]));

    let third = read(json!({ "field": "v115@vhCxOJTtBAAA", "page": 3, "piece": "T" }));
    assert_eq!(third[0], json!(["........OO", "IIII....OO"]));
    let full_row = read(json!({ "field": "v115@RhC8CeN8JeAgH", "piece": "T" }));
    assert_eq!(full_row[0], json!(["###...####"]));
    assert!(position(json!({ "field": "v115@vhAAgH" })).is_err_and(|why| why.contains("`piece`")));
}

#[test]
fn a_quiz_moves_on_with_its_pages() {
    let mut written = fumen::Fumen::default();
    for (x, kind) in [(1, fumen::PieceType::J), (4, fumen::PieceType::L), (7, fumen::PieceType::Z)]
    {
        let page = written.add_page();
        page.comment = (x == 1).then(|| "#Q=[](L)JSZTI".into());
        page.piece = Some(fumen::Piece { kind, rotation: fumen::RotationState::North, x, y: 0 });
    }
    written.add_page();
    let hands = [1, 2, 3, 4].map(|page| {
        let seen = position(json!({ "field": written.encode(), "page": page })).unwrap();
        json!([seen["hold"], seen["piece"]])
    });
    assert_eq!(json!(hands), json!([[null, "L"], ["L", "S"], ["S", "Z"], ["S", "T"]]));
}

#[test]
fn an_exported_game_has_each_position_on_its_page() {
    let odd = json!({ "pieces": ["I", { "name": "V", "shape": ["#.", "##"] }] });
    for (rules, is_standard) in
        [(json!({ "preset": "versus", "garbage": { "chance": 0.2 } }), true), (odd, false)]
    {
        let start = game(json!({ "rules": rules }));
        let (mut end, mut fields) = (start.clone(), Vec::new());
        let steps: Vec<_> = (0..60)
            .map(|moves| {
                let best = Bot::Dt10.analyze(&end, Budget::Depth(Depth::of::<1>())).best_move();
                fields.push(end.snapshot().field);
                end.play(best.unwrap(), &mut Seed::from(1).for_move(moves)).unwrap()
            })
            .collect();
        let fumen = start.fumen_of(steps.clone()).unwrap();
        let pages = fumen::Fumen::decode(&fumen).unwrap().pages;
        assert_eq!(pages.len(), 61);
        for (number, step) in steps.iter().enumerate().filter(|_| is_standard) {
            let seen = position(json!({ "field": fumen, "page": number + 1 })).unwrap();
            assert_eq!(seen["field"], json!(fields[number]));
            if step.holes.is_empty() && number < 59 {
                assert_eq!(pages[number].next_page().field, pages[number + 1].field);
            }
        }
    }
    let narrow = game(json!({ "rules": { "width": 6 } }));
    assert!(narrow.fumen_of([]).is_err_and(|why| why.detail.contains("6×20")));
}

proptest! {
    #![proptest_config(conformance::seeded(2000))]

    #[test]
    fn no_fumen_causes_a_panic(data in "(vhA|vhC|9gA8Ke|bhF8Ne)?[A-Za-z0-9+/?]{0,24}", page in 1..4_u64) {
        let read = WrittenField(format!("v115@{data}").into()).read(Page::new(page), &rules(json!("modern")));
        prop_assert!(read.is_ok() || read.is_err_and(|why| why.detail.starts_with("field: ")));
    }
}
