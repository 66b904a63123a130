//! Fields as text and as fumens.

use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::conformance;

use super::WrittenField;
use crate::tests::rules;

#[test]
fn a_field_is_read_in_each_of_its_forms() {
    let (rules, rows) = (rules(json!("modern")), ["T.........", "#LOZ..JSII"]);
    let read = |written: Value| WrittenField(written).read(&rules).map_err(|why| why.detail);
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
        (json!([[1, 0]]), "item 1 is not a string"),
        (json!("v110@7eEfAA4G"), "version 115"),
        (json!(fumen[..fumen.len() - 1]), "cut short"),
        (json!("v115@vh!AgH"), "'!' is not"),
        (json!("v115@"), "cut short"),
        (json!("#/".repeat(20_000)), "more than any field"),
        (json!(json!(vec![""; 20_000]).to_string()), "more than 10000 values"),
    ] {
        assert!(read(written).is_err_and(|why| why.contains(words)), "{words}");
    }
}

#[test]
fn a_fumen_of_many_pages_gives_its_first_field() {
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
    let picture = WrittenField(written.encode().into()).read(&rules(json!("modern"))).unwrap();
    assert_eq!(picture.lines(), ["..S......."]);
}

proptest! {
    #![proptest_config(conformance::seeded(2000))]

    #[test]
    fn no_fumen_causes_a_panic(data in "(vhA|9gA8Ke|bhF8Ne)?[A-Za-z0-9+/?]{0,24}") {
        let read = WrittenField(format!("v115@{data}").into()).read(&rules(json!("modern")));
        prop_assert!(read.is_ok() || read.is_err_and(|why| why.detail.starts_with("field: ")));
    }
}
