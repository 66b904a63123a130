use proptest::prelude::*;
use serde_json::{Value, json};
use tilewright_core::conformance::seeded;

use super::*;
use crate::board::SIDES;
use crate::tests::boards_of_any_size;

fn read(board: impl Into<Value>, format: Option<Format>) -> Result<Vec<Vec<u64>>, String> {
    WrittenBoard(board.into())
        .read(format)
        .map(|board| board.values())
        .map_err(|invalid| invalid.detail)
}

#[track_caller]
fn assert_reads(board: impl Into<Value>, format: Option<Format>, expected: Value) {
    let board = board.into();
    assert_eq!(read(board.clone(), format).map(Value::from), Ok(expected), "{board}");
}

#[track_caller]
fn assert_refused(board: impl Into<Value>, format: Option<Format>, words: &str) {
    let board = board.into();
    let detail = read(board.clone(), format).expect_err(&board.to_string());
    assert!(detail.contains(words), "{board}: {detail}");
}

#[test]
fn text_reads_the_same_however_it_was_typed_or_saved() {
    for text in [
        "2,1024,0/0,0,0/4,0,8",
        "2 1024 0\n0 0 0\n4 0 8\n",
        "  2   1024  .\n  -      _  .\n  4      0  8",
        "2, 1024, 0 / 0, 0, 0 / 4, 0, 8 /",
        "2,1024,\n,,\n4,,8",
        "2\t1024\t\n\t\t\n4\t\t8\n",
        "2,\t1024,\t0\n0,\t0,\t0\n4,\t0,\t8",
        "\u{feff}2;1024;0\r\n0;0;0\r\n\r\n4;0;8\r\n\r\n",
        "2,1024,0\r0,0,0\r4,0,8",
        "\"2\",\"1,024\",\"\"\n\"0\",\"0\",\"0\"\n\"4\",\"0\",\"8\"",
        "'2' '1024' '0'/'0' '0' '0'/'4' '0' '8'",
        "\"2,1024,0/0,0,0/4,0,8\"",
        "2.0,1024.00,0.0\n0,0,0\n4,0,8",
        "2,00;1.024,00;0,00\n0,00;0,00;0,00\n4,00;0,00;8,00",
        "2;1\u{a0}024;0\n0;0;0\n4;0;8",
        "My board\n2,1024,0\n0,0,0\n4,0,8",
        "2048\n2,1024,0\n0,0,0\n4,0,8",
        "2048 board, saved 12/25/2026\n\nsep=,\n2,1024,0\n0,0,0\n4,0,8",
        "Game number 2\n2 1024 0\n0 0 0\n4 0 8",
        "A,B,C\n2,1024,0\n0,0,0\n4,0,8",
        "Board,,\n,,\n2,1024,0\n0,0,0\n4,0,8\n,,\n",
        ",,,,\n,2,1024,0,\n,0,0,0,\n,4,0,8,",
        "2048,,\n2,1024,0\n0,0,0\n4,0,8",
        "0,1,2\n2,1024,0\n0,0,0\n4,0,8",
        "```\n2E+00,1.024E+03,0\n0,0,0\n4,0,8\n```",
        "2 1024 --\n-- -- --\n4 -- 8",
        "--  ----  --\n2  1024  0\n0  0  0\n4  0  8\n--  ----  --",
        "|a|b|c|\n|-|-|-|\n|2|1024|-|\n|-|-|-|\n|4|-|8|",
        "|2|1024|-|\n|-|-|-|\n|4|-|8|",
        "2|1024|0\n0|0|0\n4|0|8",
        "+---+------+---+\n| 2 | 1024 |   |\n+---+------+---+\n|   |      |   |\n| 4 |      | 8 |\n+===+======+===+",
        "| a | b | c |\n|:--|--:|---|\n| 2 | 1024 | - |\n| - | - | - |\n| 4 | - | 8 |",
        "2 1024 0 0 0 0 4 0 8",
        "[[2,1024,0],[0,0,0],[4,0,8]]",
        "[2, 1024, 0]\n[0, 0, 0]\n[4, 0, 8]\n",
        "[2, 1024, None],\r\n[None, None, None],\r\n['4', '0', '8'],",
        "[[   2 1024    0]\n [   0    0\n     0]\n [   4    0    8]]",
        "[   2 1024    0    0    0    0    4    0    8]",
        "array([[2., 1024., 0.],\n       [0., 0., 0.],\n       [4., 0., 8.]], dtype=float32)",
        "[[2.000e+00 1.024e+03 0.000e+00]\n [0. 0. 0.]\n [4. 0. 8.]]",
        "```json\n[[2,1024,0],[0,0,0],[4,0,8]]\n```",
        "# 12\n// move 3\nboard = [[2,1024,0],[0,0,0],[4,0,8]];\nScore: 12",
        "My game:\n{\"board\": [[2,1024,0],[0,0,0],[4,0,8]]}",
        "Board [saved]\n2,1024,0\n0,0,0\n4,0,8",
        "-------\n| > 2 < | 1024 | |\n-------\n| | | |\n| 4 | | >8< |\n-------\nscore 420 max 1024",
        "2 1024 0\n0 0 0\n4 0 8\nScore: 12",
        "2,1024,0\n0,0,0\n4,0,8\n,,\nScore,16,\n,,\nGame over,,\n,,",
        "2,1024,0/0,0,0/4,0,8\nScore: 12",
    ] {
        assert_reads(text, None, json!([[2, 1024, 0], [0, 0, 0], [4, 0, 8]]));
    }
}

#[test]
fn blank_fields_at_the_edge_are_cells_unless_the_board_writes_its_zeros() {
    assert_reads("2,4,\n8,16,\n,,", None, json!([[2, 4, 0], [8, 16, 0], [0, 0, 0]]));
    assert_reads("2,,\n,,", None, json!([[2, 0, 0], [0, 0, 0]]));
    assert_reads("2,0,0\n,,\n0,0,4", None, json!([[2, 0, 0], [0, 0, 0], [0, 0, 4]]));
    assert_reads("2,0,0,\n0,0,4,", None, json!([[2, 0, 0], [0, 0, 4]]));
}

#[test]
fn margins_around_a_standard_board_are_dropped_or_questioned() {
    let full = json!([[2, 4, 2, 4], [4, 2, 4, 2], [2, 4, 2, 4], [4, 2, 4, 2]]);
    assert_reads("2;4;2;4;\n4;2;4;2;\n2;4;2;4;\n4;2;4;2;", None, full.clone());
    assert_reads("2,4,2,4\n4,2,4,2\n2,4,2,4\n4,2,4,2\n,,,", None, full);
    assert_reads(
        "2,0,,\n0,4,,\n,,,\n,,,",
        None,
        json!([[2, 0, 0, 0], [0, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
    );
    assert_refused(",,,,\n,2,4,2,4\n,4,2,4,2\n,2,4,2,4\n,4,2,4,2", None, "a 5×5 board, or margins");
    assert_refused("2,,,,\n,,,4,\n,,,,\n,8,,,", None, "a 4×5 board, or margins");
    assert_refused("2,,,\n,,,4\n,,,\n,8,,\n,,,\n,,,", None, "a 6×4 board, or margins");
}

#[test]
fn json_forms_read_alike() {
    let tile = |x, y, value| json!({ "position": { "x": x, "y": y }, "value": value });
    let saved = json!({
        "grid": { "size": 2, "cells": [[tile(0, 0, 2), null], [tile(1, 0, 4), null]] },
        "score": 0, "over": false, "won": false, "keepPlaying": false,
    });
    let quoted_twice = json!(saved.to_string()).to_string();
    for board in [
        json!([[2, 4], [0, 0]]),
        json!([["2", 4.0], [null, ""]]),
        json!([2, 4, 0, 0]),
        json!({ "id": "a state of ours", "board": [[2, 4], [0, 0]] }),
        saved.to_string().into(),
        quoted_twice.into(),
        saved,
    ] {
        assert_reads(board, None, json!([[2, 4], [0, 0]]));
    }
}

#[test]
fn named_formats_read_in_their_own_order() {
    let expected = json!([[2, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [8, 0, 0, 2048]]);
    assert_reads("120000000000300B", Some(Format::Hex), expected.clone());
    assert_reads("0x120000000000300B", Some(Format::Hex), expected.clone());
    assert_reads("0xb003000000000021\n", Some(Format::Bitboard), expected);
    assert_reads(
        "0x21",
        Some(Format::Bitboard),
        json!([[2, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
    );
    assert_reads("gH00", Some(Format::Hex), json!([[65536, 131072], [0, 0]]));
    assert_reads(
        json!([[1, 2], [0, 40]]),
        Some(Format::Exponents),
        json!([[2, 4], [0, 1_u64 << 40]]),
    );
    assert_reads("1 2/. 11", Some(Format::Exponents), json!([[2, 4], [0, 2048]]));
}

#[test]
fn a_refusal_names_the_cause_and_the_place() {
    for (board, words) in [
        (json!([[2, 4, 8], [0, 64, 6]]), "row 2, column 3: 6 is not a power of two"),
        (json!([[1, 2], [3, 0]]), "set format=exponents"),
        (json!([[2, -2], [0, 0]]), "row 1, column 2: -2 is not a tile"),
        (json!([[2, 2.5], [0, 0]]), "row 1, column 2: 2.5 is not a tile"),
        (json!([[2, true], [0, 0]]), "row 1, column 2: true is not a tile"),
        (json!([[2, 1_u64 << 41], [0, 0]]), "above the largest tile"),
        (json!([[2, 4], [0]]), "row 2 has 1 cells, but row 1 has 2"),
        (json!([[2, 4], 0]), "row 2 is not a list"),
        (json!([[2, 4]]), "the board is 1×2"),
        (json!(vec![[0; 17]; 17]), "the board is 17×17"),
        (json!([2, 4, 0]), "3 cells is no square board"),
        (json!([]), "no rows"),
        (json!(" \n"), "no rows"),
        (json!(7), "not 7"),
        (
            json!("120000000000300B"),
            "format=hex if the top-left cell comes first, or format=bitboard",
        ),
        (
            json!("0xb003000000000021"),
            "format=hex if the top-left cell comes first, or format=bitboard",
        ),
        (json!("[[2,4],[0,0]"), "starts like JSON"),
        (json!("[[2 4]\n [0 0]]\n[[4 0]\n [2 0]]"), "starts like JSON"),
        (json!("[[[2 4] [0 0]] [[4 0] [2 0]]]"), "starts like JSON"),
        (json!("[[2 4] 8 [0 0]]"), "starts like JSON"),
        (json!("[[2 4]\n[0 0]]\n8 8"), "starts like JSON"),
        (json!("[[2 4 ... 0]\n [0 0 ... 0]]"), "row 1, column 3"),
        (json!({ "cells": [] }), "no `grid`"),
        (json!({ "grid": { "size": 3, "cells": [[null, null], [null, null]] } }), "grid.size"),
        (json!({ "grid": { "cells": [[null, null], [null]] } }), "column 2 has 1 cells"),
    ] {
        assert_refused(board, None, words);
    }
    assert!(!read("6,64/0,0", None).unwrap_err().contains("exponents"), "64 is no exponent");
    assert_refused("12000000000300B", Some(Format::Hex), "15 hex digits");
    assert_refused("12O0", Some(Format::Hex), "digit 3");
    assert_refused("2,0\nn/a,4", None, "row 2, column 1: \"n/a\" is not a tile");
    assert_refused(
        json!({ "board": [[2, 4], [0, 0]] }),
        Some(Format::Exponents),
        "leave `format` out",
    );
    assert_refused("33", Some(Format::Bitboard), "16 hex digits");
    assert_refused(33, Some(Format::Bitboard), "a string");
    assert_refused(
        "1 41/0 0",
        Some(Format::Exponents),
        "row 1, column 2: 41 is above the largest exponent",
    );
}

#[test]
fn a_huge_board_is_refused_before_it_is_built() {
    assert_refused(json!(vec![json!({ "": 0 }); 6000]).to_string(), None, "more than 10000 values");
    assert_refused("1".repeat(2000), Some(Format::Hex), "more than any board needs");
    let quoted = (0..8)
        .fold(json!({ "board": [[2, 4], [0, 0]] }).to_string(), |text, _| json!(text).to_string());
    assert!(read(quoted, None).is_err());
}

#[test]
fn a_first_row_with_a_slip_is_not_taken_for_a_title() {
    for first in [
        "2,x,0",
        "x,,",
        "O,O,O",
        "2O48,,",
        "two,0,0",
        "null,null,2",
        "2 x",
        "2,four,8",
        "two 0 0",
        "a b c",
        "void,void,2",
        "n/a,n/a,2",
    ] {
        assert_refused(format!("{first}\n0,0,0\n4,0,8"), None, "row 1");
    }
}

#[test]
fn a_last_row_with_a_slip_is_not_taken_for_a_footer() {
    for last in ["two,0,0,0", "two 0 four 0", "n/a,n/a,2,4", "x,,,", "2,four,eight,two"] {
        assert_refused(format!("2,0,0,0\n0,0,0,0\n4,0,8,0\n{last}"), None, "row 4");
    }
    let wide = json!([[2, 0, 0, 0], [4, 0, 8, 0]]);
    assert_reads("2 0 0 0\n4 0 8 0\nscore 420 max 64", None, wide);
}

#[test]
fn a_flat_board_takes_the_shape_that_it_is_given() {
    let sized = |board: &str, format, (rows, cols)| {
        let query = crate::Query::new(WrittenBoard(board.into()), format);
        let game = crate::Query { rows: Some(rows), cols: Some(cols), ..query }.checked();
        game.map(|game| Value::from(game.board().values())).map_err(|why| why.detail)
    };
    for (board, format) in
        [("12000300", Some(Format::Hex)), ("2 4 0 0 0 8 0 0", None), ("[2,4,0,0,0,8,0,0]", None)]
    {
        assert_eq!(sized(board, format, (2, 4)), Ok(json!([[2, 4, 0, 0], [0, 8, 0, 0]])));
        assert_eq!(sized(board, format, (4, 2)), Ok(json!([[2, 4], [0, 0], [0, 8], [0, 0]])));
        assert!(sized(board, format, (3, 4)).unwrap_err().contains("no 3×4 board"));
    }
    assert!(sized("2,4/0,0", None, (2, 4)).unwrap_err().contains("2×2"));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn our_own_picture_reads_back(board in boards_of_any_size(40)) {
        let report = picture(&board, |_, text| text) + "\nBest move: left\n\nleft 0.5 4\n";
        prop_assert_eq!(read(report, None), Ok(board.values()));
    }

    #[test]
    fn no_text_causes_a_panic(
        text in r#"([0-9]{1,4}|[ ,;/|\t\r\n."'_+\-]|[a-hx│─└é\[\]{}:<>#]){0,40}"#,
        format in prop::sample::select(vec![Format::Values, Format::Exponents, Format::Hex, Format::Bitboard]),
    ) {
        match read(text, Some(format)) {
            Ok(rows) => prop_assert!(SIDES.contains(&rows.len())),
            Err(detail) => prop_assert!(!detail.is_empty()),
        }
    }
}
