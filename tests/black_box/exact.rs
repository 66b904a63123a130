//! Solving small boards, and playing by a solution.

use std::fs;

use serde_json::{Value, json};

use crate::commands::{json_of, run};
use crate::harness::Server;

const SOLUTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/solution-v1.bin");

fn is_near(found: &Value, expected: f64) -> bool {
    (found.as_f64().unwrap() - expected).abs() < 1e-9
}

#[tokio::test]
async fn auto_is_exact_on_up_to_six_cells() {
    let server = Server::start();
    let answer = server.best_move(json!({ "board": "8,4/2,0" })).await.ok();
    assert_eq!(
        json!([answer["bot"], answer["unit"], answer["move"], answer["complete"]]),
        json!(["exact", "expected_score", "right", true])
    );
    assert!(is_near(&answer["moves"][0]["value"], 46.487004448), "{answer}");
    for (board, bot) in [("2,0/4096,0/0,4", "exact"), ("2,0,0,0,0/0,0,0,0,4", "heuristic")] {
        assert_eq!(server.best_move(json!({ "board": board })).await.ok()["bot"], bot);
    }
    for (board, words) in
        [("2,0,0/0,0,0/0,0,4", "tilewright solve"), ("2,0,0,0,0/0,0,0,0,4", "not 2×5")]
    {
        let query = json!({ "board": board, "bot": "exact", "four_probability": 0.3 });
        server.best_move(query).await.problem(422, "invalid_request", words);
    }
}

#[test]
fn auto_plays_2x4_and_3x3_from_built_in_solutions_either_way_up() {
    for (size, perfect) in
        [("--rows 2 --cols 4", 2642.0), ("--rows 4 --cols 2", 2642.0), ("--size 3", 5468.0)]
    {
        let played = json_of(run(&format!("bench 2048 {size} --games 300 --json"), b""));
        let miss = (played["mean_score"].as_f64().unwrap() - perfect).abs();
        assert!(
            played["bot"] == "exact" && miss < 2.0 * played["ci95"].as_f64().unwrap(),
            "{played}"
        );
    }
}

#[test]
fn perfect_play_averages_the_expected_score() {
    let expected =
        json_of(run("solve 2048 --rows 3 --cols 2 --json", b""))["expected_score"].take();
    let played = json_of(run("bench 2048 --rows 3 --cols 2 --games 3000 --json", b""));
    let miss = (played["mean_score"].as_f64().unwrap() - expected.as_f64().unwrap()).abs();
    assert!(
        played["bot"] == "exact" && miss < 2.0 * played["ci95"].as_f64().unwrap(),
        "{expected} {played}"
    );
}

#[tokio::test]
async fn a_solution_is_loaded_as_a_model_and_its_games_wait_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("2x4");
    let path = path.to_str().unwrap();
    json_of(run(
        &format!("solve 2048 --rows 2 --cols 4 --four-probability 1 --out '{path}' --json"),
        b"",
    ));
    let line =
        format!("best-move 2048 4,0/0,0/0,0/0,4 --four-probability 1 --model '{path}' --json");
    let by_command = json_of(run(&line, b""));

    let mut server = Server::with(&["--model", path, "--model", SOLUTION]);
    let query = |board, odds| json!({ "board": board, "four_probability": odds });
    let served = server.best_move(query("4,0/0,0/0,0/0,4", 1.0)).await.ok();
    assert_eq!((&served["bot"], &served["moves"]), (&json!("exact"), &by_command["moves"]));
    for (board, odds, words) in [
        ("4,0/0,0/0,0/0,4", 0.5, "one is loaded for 2×4 with four_probability 1"),
        ("4096,0/0,0/0,0/0,4", 1.0, "add up to more"),
    ] {
        let mut query = query(board, odds);
        assert_eq!(server.best_move(query.clone()).await.ok()["bot"], "learned");
        query["bot"] = "exact".into();
        server.best_move(query).await.problem(422, "invalid_request", words);
    }

    let from_no_game = query("2,0/0,0/0,0/0,0", 1.0);
    assert_eq!(server.best_move(from_no_game).await.ok()["bot"], "learned");

    let setup =
        json!({ "rows": 2, "cols": 4, "four_probability": 1, "bot": "auto", "pace_ms": 3_600_000 });
    let game = server.create(setup).await;
    server.crash_and_restart();
    let waiting = server.amend(&game, json!({ "pace_ms": 0 })).await.ok();
    assert_eq!(json!([waiting["bot"], waiting["move_count"]]), json!(["exact", 0]));
    server.crash_and_restart_with(&["--model", path]);
    server.state_when(&game, |state| state["over"] == true).await;
}

#[test]
fn a_bad_solution_or_request_for_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut");
    fs::write(&cut, &fs::read(SOLUTION).unwrap()[..200]).unwrap();
    let cut = cut.display();
    for (line, code, words) in [
        ("solve 2048".to_owned(), 2, "not 4×4"),
        ("solve 2048 --size 2 --four-probability 7".to_owned(), 2, "not from 0 to 1"),
        (format!("solve 2048 --size 3 --out '{cut}/below'"), 4, "cannot write"),
        (format!("best-move 2048 2,0/0,0 --model '{cut}'"), 2, "cut short"),
        (format!("bench 2048 --rows 2 --cols 3 --model '{SOLUTION}'"), 2, "solves another size"),
        (format!("bench 2048 --size 3 --model '{SOLUTION}'"), 2, "solves another size"),
        (
            format!("bench 2048 --size 3 --four-probability 0 --model '{SOLUTION}'"),
            2,
            "one is loaded for 2×2",
        ),
        (
            format!("bench 2048 --size 2 --bot snake --model '{SOLUTION}'"),
            2,
            "only for the exact bot",
        ),
    ] {
        let output = run(&line, b"");
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && stderr.contains(words), "{line}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_solution_takes_no_memory_for_boards_that_it_only_claims() {
    let (layers, boards) = (1_u16.to_le_bytes(), (1_u32 << 25).to_le_bytes());
    let content = [&[3, 3][..], &0.1_f64.to_le_bytes(), &layers, &boards].concat();
    let (file, packed) =
        (tempfile::NamedTempFile::new().unwrap(), zstd::encode_all(&content[..], 1));
    std::fs::write(&file, [&b"tilewright 2048-solution 1\n"[..], &packed.unwrap()].concat())
        .unwrap();
    let mut limited = std::process::Command::new("prlimit");
    limited.args(["--data=100000000", env!("CARGO_BIN_EXE_tilewright")]);
    let output =
        limited.args(["best-move", "2048", "2,0/0,2", "--model"]).arg(file.path()).output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));
}
