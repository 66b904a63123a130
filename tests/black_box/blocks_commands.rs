//! `best-move blocks`, `bench blocks`, `perft` and `tbp`.

use std::fs;

use serde_json::{Value, json};

use crate::commands::{json_of, run};

#[test]
fn bench_takes_a_preset_or_a_file_of_rules() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |name: &str, text: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        run(&format!("bench blocks --rules '{}' --depth 1 --games 20 --json", path.display()), b"")
    };
    let from_toml =
        json_of(bench("low.toml", b"\xef\xbb\xbfpreset = 'research'\r\nheight = 6\r\n"));
    let from_json = json_of(bench("low.json", br#"{"preset": "research", "height": 6}"#));
    assert_eq!(from_toml["mean_lines"], from_json["mean_score"]);
    assert!(
        from_toml["mean_lines"].as_f64() > Some(5.0) && from_toml["survived"] == 0,
        "{from_toml}"
    );
    let limited = json_of(run("bench blocks --max-pieces 40 --nodes 500 --games 3 --json", b""));
    assert_eq!(
        json!([limited["bot"], limited["moves"], limited["survived"]]),
        json!(["features", 120, 3])
    );

    for (output, words) in [
        (bench("wide.toml", b"width = 99"), "wide.toml: width: invalid value"),
        (bench("empty.toml", b""), "it is empty"),
        (run("bench blocks --rules newest", b""), "not one of the presets"),
        (run("bench blocks --rules absent.toml", b""), "cannot read absent.toml"),
        (run("bench blocks --bot snake", b""), "not one of random, features"),
        (run("perft blocks IOX", b""), "\"X\" is not one of the pieces"),
        (run("perft blocks ''", b""), "one piece at least"),
    ] {
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(words), "{output:?}");
    }
}

#[test]
fn best_move_reads_a_field_from_an_argument_or_stdin_and_draws_the_move() {
    let output = run(
        "best-move blocks '##......../#...######/##.#######' --piece O --hold T --rules versus",
        b"",
    );
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.starts_with("##........\n#@@@######\n##@#######\n\nBest move: T by hold, "),
        "{text}"
    );
    let quiz = b"\xef\xbb\xbfv115@bhC8CeD8JeAgWYAFLDmClcJSAVjiSAVG88AYS88AZv?\r\njFD\r\n";
    let answer = json_of(run("best-move blocks --json --with-fields --no-hold", quiz));
    assert_eq!(json!([answer["field"], answer["move"]["piece"]]), json!([["###...####"], "L"]));
    assert!(answer["move"]["field"].is_array());
    for command in ["best-move blocks", "best-move blocks --piece T --file /dev/null"] {
        assert_eq!(run(command, b"").status.code(), Some(2));
    }
}

#[test]
fn perft_counts_the_same_on_any_number_of_threads() {
    for threads in [1, 3] {
        assert_eq!(
            json_of(run(&format!("perft blocks IOLJ --threads {threads} --json"), b""))["nodes"],
            188_374
        );
    }
}

/// The bot's replies, and its stderr.
fn talk(messages: &[Value]) -> (Vec<Value>, String) {
    let output = run(
        "tbp --depth 1",
        messages.iter().map(|message| format!("{message}\n")).collect::<String>().as_bytes(),
    );
    assert!(output.status.success(), "{output:?}");
    let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    (replies.map(Result::unwrap).collect(), String::from_utf8(output.stderr).unwrap())
}

/// `rows` are bottom first.
fn start(rows: &[&str], queue: &[&str]) -> Value {
    let row = |y| {
        rows.get(y)
            .unwrap_or(&"..........")
            .chars()
            .map(|mark| (mark == '#').then_some("G"))
            .collect()
    };
    let board: Vec<Vec<_>> = (0..40).map(row).collect();
    json!({ "type": "start", "hold": null, "queue": queue, "combo": 0, "back_to_back": false, "board": board, "extra": 1 })
}

fn located(piece: &str, orientation: &str, [x, y]: [u8; 2], spin: &str) -> Value {
    json!({ "location": { "type": piece, "orientation": orientation, "x": x, "y": y }, "spin": spin })
}

#[test]
fn tbp_follows_a_game_through_holds_and_clears() {
    let (suggest, spin) = (json!({ "type": "suggest" }), located("T", "south", [2, 1], "full"));
    let (replies, complaints) = talk(&[
        json!({ "type": "rules", "randomizer": "seven_bag" }),
        start(&["##.#######", "#...######", "##........"], &["O", "T"]),
        json!({ "type": "a_later_extension" }),
        suggest.clone(),
        json!({ "type": "play", "move": spin }),
        json!({ "type": "new_piece", "piece": "I" }),
        suggest.clone(),
        start(&["#########."; 4], &["I"]),
        suggest.clone(),
        json!({ "type": "quit" }),
        suggest,
    ]);
    let kinds: Vec<_> = replies.iter().map(|reply| &reply["type"]).collect();
    assert_eq!(
        (json!(kinds), complaints.as_str()),
        (json!(["info", "ready", "suggestion", "suggestion", "suggestion"]), "")
    );
    assert_eq!(replies[2]["moves"][0], spin);
    let after = replies[3]["moves"].as_array().unwrap();
    assert!(
        [located("O", "north", [0, 1], "none"), located("I", "north", [3, 0], "none")]
            .iter()
            .all(|one| after.contains(one))
    );
    assert_eq!(replies[4]["moves"][0], located("I", "east", [9, 2], "none"));
}

#[test]
fn tbp_knows_every_centre_and_survives_bad_messages() {
    let play = |piece, orientation, centre| json!({ "type": "play", "move": located(piece, orientation, centre, "none") });
    let (replies, complaints) = talk(&[
        play("O", "north", [0, 0]),
        json!("no message"),
        start(&[], &["O", "O", "O", "I", "I", "T"]),
        play("O", "east", [0, 1]),
        play("O", "south", [3, 1]),
        play("O", "west", [5, 0]),
        play("I", "north", [0, 0]),
        play("S", "north", [4, 5]),
        play("I", "south", [8, 0]),
        play("I", "west", [9, 1]),
        json!({ "type": "suggest" }),
    ]);
    let moves = replies[1]["moves"].as_array().unwrap();
    assert!(
        [
            located("T", "north", [1, 1], "none"),
            located("T", "north", [7, 0], "none"),
            located("T", "north", [8, 4], "none")
        ]
        .iter()
        .all(|one| moves.contains(one))
    );
    let ignored: Vec<_> = complaints.lines().map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(ignored, ["1", "2", "7", "8"], "{complaints}");
}

#[test]
fn tbp_rests_on_solid_rows_spawns_above_a_full_field_and_tells_of_its_search() {
    let suggest = json!({ "type": "suggest" });
    let mut on_solid = start(&["##########", "##########", "######...."], &["I", "O"]);
    on_solid["randomizer"] = json!({ "type": "seven_bag", "bag_state": ["T"] });
    let (replies, complaints) = talk(&[
        on_solid,
        suggest.clone(),
        json!({ "type": "play", "move": located("I", "north", [7, 2], "none") }),
        suggest.clone(),
        start(&["#########."; 20], &["I"]),
        suggest,
    ]);
    assert_eq!(
        (&replies[0]["features"], complaints.as_str()),
        (&json!(["randomizer", "move_info"]), "")
    );
    assert_eq!(replies[1]["moves"][0], located("I", "north", [7, 2], "none"));
    assert_eq!(
        json!([replies[1]["move_info"]["nodes"], replies[1]["move_info"]["depth"]]),
        json!([26, 1])
    );
    assert!(replies[2]["moves"].as_array().unwrap().iter().all(|own| own["location"]["y"] == 2));
    assert_eq!(replies[3]["moves"][0], located("I", "east", [9, 2], "none"));
}
