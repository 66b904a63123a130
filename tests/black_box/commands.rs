//! The command line.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::harness::{Server, tilewright};

fn command(line: &str) -> Command {
    let mut command = tilewright();
    command
        .args(shlex::split(line).unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn run(line: &str, stdin: &[u8]) -> Output {
    let mut process = command(line).spawn().unwrap();
    process.stdin.take().unwrap().write_all(stdin).unwrap();
    process.wait_with_output().unwrap()
}

#[track_caller]
pub fn text_of(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn json_of(output: Output) -> Value {
    serde_json::from_str(&text_of(output)).unwrap()
}

#[tokio::test]
async fn best_move_answers_as_the_server_does_from_an_argument_a_file_or_stdin() {
    let board = "2,1024,0/0,4,0";
    let expected =
        Server::start().best_move(json!({ "board": board, "depth": 2 })).await.ok()["moves"].take();
    let moves = |source: &str, stdin: &[u8]| {
        json_of(run(&format!("best-move 2048 --depth 2 --json {source}"), stdin))["moves"].take()
    };
    assert_eq!(moves(board, b""), expected);
    assert_eq!(moves("'- 2/2 -'", b""), moves("0,2/2,0", b""));
    assert_eq!(moves("--format exponents 1,10,0/0,2,0", b""), expected);
    assert_eq!(
        moves("", b"Partie gespeichert \xe4\n2;1024;0\n0;4;0\n"),
        expected,
        "a title that is not UTF-8"
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    let utf16: Vec<u8> =
        "\u{feff}2\t1024\t\r\n\t4\t\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&file, utf16).unwrap();
    assert_eq!(moves(&format!("--file '{}'", file.path().display()), b""), expected);

    let report = text_of(run(&format!("best-move 2048 {board} --depth 2"), b""));
    assert!(
        report.contains(&format!("Best move: {}", expected[0]["move"].as_str().unwrap())),
        "{report}"
    );
    assert_eq!(moves("", report.as_bytes()), expected, "the report reads back");
}

#[tokio::test]
async fn bench_reports_the_games_that_it_writes_on_any_number_of_threads() {
    let (server, file) = (Server::start(), tempfile::NamedTempFile::new().unwrap());
    let bench = |flags: &str| {
        run(&format!("bench 2048 --bot snake --depth 1 --games 8 --seed 9 {flags}"), b"")
    };
    let report = json_of(bench(&format!(
        "--json --threads 3 --positions --out '{}'",
        file.path().display()
    )));
    let replays: Vec<Value> = fs::read_to_string(&file)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let total: f64 = replays.iter().map(|replay| replay["result"]["score"].as_f64().unwrap()).sum();
    assert_eq!(
        json!([report["games"], report["mean_score"], report["seed"]]),
        json!([8, total / 8.0, "9"])
    );
    assert_eq!([&report["tile_rates"]["16"], &report["tile_rates"]["32768"]], [1.0, 0.0]);
    for figure in ["ci95", "moves_per_second", "nodes_per_second", "expanded_per_second"] {
        assert!(report[figure].as_f64() > Some(0.0), "{figure}");
    }
    let alone = json_of(bench("--json --threads 1"));
    assert_eq!(
        [&alone["mean_score"], &alone["ci95"], &alone["tile_rates"]],
        [&report["mean_score"], &report["ci95"], &report["tile_rates"]]
    );
    assert!(text_of(bench("")).contains("8 from seed 9"));

    let step = &replays[0]["steps"][5];
    let answer =
        server.best_move(json!({ "board": step["board"], "bot": "snake", "depth": 1 })).await.ok();
    assert_eq!(step["values"][step["move"].as_str().unwrap()], answer["moves"][0]["value"]);
    server.post("/v1/2048/replays", replays[0].clone()).await.game();
    assert_eq!(
        json_of(run("bench 2048 --json --games 2 --size 9 --depth 1 --max-moves 25", b""))["moves"],
        50
    );
}

#[test]
fn bench_starts_from_a_board_and_says_in_which_stage_games_are_lost() {
    let line = "bench 2048 --bot random --games 5 --board edc0ba9010000001 --format hex";
    let report = json_of(run(&format!("{line} --json"), b""));
    assert_eq!(report["tile_rates"]["16384"], 1.0);
    assert_eq!(
        report["stages"],
        json!([{ "large_tiles": 6, "played": 5, "lost": 5, "risk": 1.0 }])
    );
    assert!(text_of(run(line, b"")).contains("6 large     100.00% lost: 5 of 5 stages"));
}

#[cfg(unix)]
#[tokio::test]
async fn bench_keeps_what_it_has_on_ctrl_c() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = format!(
        "bench 2048 --bot random --games 100000000 --json --out '{}'",
        file.path().display()
    );
    let process = command(&line).spawn().unwrap();
    crate::harness::eventually("games are written", async || {
        (fs::metadata(&file).ok()?.len() > 0).then_some(())
    })
    .await;
    crate::harness::signal(&process, "INT");
    let report = json_of(process.wait_with_output().unwrap());
    assert_eq!(report["interrupted"], true);
    assert_eq!(report["games"], fs::read_to_string(&file).unwrap().lines().count());
}

#[test]
fn bad_input_exits_2_and_a_failure_exits_4() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let file = folder.path().join("notes");
    fs::write(&file, "this is a file of notes, and no database").unwrap();
    let notes = file.display();
    for (line, code, words) in [
        ("best-move 2048 2,6/0,64", 2, "row 1, column 2: 6 is not a power of two"),
        ("best-move 2048", 2, "no rows"),
        ("best-move 2048 --file no-such-file", 2, "cannot read no-such-file"),
        ("best-move 2048 2,2/0,0 --depth 0", 2, "from 1 to 64"),
        ("best-move 2048 2,2/0,0 --depth 1 --nodes 5", 2, "cannot be used with"),
        ("best-move chess", 2, "chess"),
        ("bench 2048 --games 0", 2, "--games"),
        ("bench 2048 --size 17", 2, "size: 17"),
        ("bench 2048 --bot nobody", 2, "not one of"),
        ("bench 2048 --seed 18446744073709551615", 2, "largest seed"),
        (&format!("bench 2048 --out '{notes}/below'"), 4, "cannot write"),
        ("play 2048", 2, "needs a terminal"),
        ("serve --listen nowhere", 2, "HOST:PORT"),
        ("serve --database mysql://", 2, "sqlite://PATH"),
        (
            &format!(
                "serve --listen 127.0.0.1:0 --database 'sqlite://{}'",
                server.database().display()
            ),
            4,
            "another server",
        ),
        ("serve --cors-origin example.com/page", 2, "an origin such as"),
        (
            &format!("serve --listen {} --database 'sqlite://{notes}'", server.address),
            4,
            "cannot listen",
        ),
        (&format!("serve --listen 127.0.0.1:0 --database 'sqlite://{notes}'"), 4, "not a database"),
    ] {
        let output = run(line, b"");
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code)
                && stderr.contains(words)
                && output.stdout.is_empty(),
            "{line}: {output:?}"
        );
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "this is a file of notes, and no database");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_arguments_it_serves_from_the_users_data_folder() {
    let home = tempfile::tempdir().unwrap();
    let mut bare = command("");
    bare.env("HOME", home.path())
        .env_remove("XDG_DATA_HOME")
        .env("TILEWRIGHT_LISTEN", "127.0.0.1:0");
    let (mut process, mut line) = (bare.spawn().unwrap(), String::new());
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(
        line.starts_with("listening on http://127.0.0.1:") && !line.ends_with(":2048\n"),
        "{line}"
    );
    let database = fs::metadata(home.path().join(".local/share/tilewright/tilewright.db")).unwrap();
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&database) & 0o777, 0o600);
}
