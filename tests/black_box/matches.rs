//! `match blocks`.

use std::fs;

use serde_json::{Value, json};

use crate::commands::{json_of, run};
use crate::harness::Server;

#[tokio::test]
async fn a_match_reports_wins_and_attack_and_writes_replays_that_import() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replays.jsonl");
    let command = format!(
        "match blocks auto patterns --nodes 2000 --matches 3 --json --out '{}'",
        path.display()
    );
    let report = json_of(run(&command, b""));
    let [first, second] = [0, 1].map(|side| &report["sides"][side]);
    assert_eq!(json!([first["wins"], second["wins"], report["win_share"]]), json!([3, 0, 1.0]));
    assert!(first["attack_per_piece"].as_f64() > second["attack_per_piece"].as_f64());

    let (server, text) = (Server::start(), fs::read_to_string(path).unwrap());
    let replays: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((replays.len(), &replays[0]["start"]), (6, &replays[1]["start"]));
    for (line, replay) in replays.into_iter().enumerate() {
        let game = server.post("/v1/blocks/replays", replay).await.game();
        assert_eq!(game.first_state["over"], line % 2 == 1);
    }
}

#[test]
fn a_command_is_kept_in_step_through_holds_and_garbage() {
    let own = format!("'{}' tbp --depth 2 --bot dt10", env!("CARGO_BIN_EXE_tilewright"));
    let report = json_of(run(
        &format!(r#"match blocks auto "{own}" --time-ms 5 --matches 2 --max-pieces 80 --json"#),
        b"",
    ));
    assert_eq!(report["sides"][1]["forfeits"], json!([]));
    assert!(report["sides"][0]["attack_per_piece"].as_f64() > Some(0.2));
}

#[cfg(unix)]
#[test]
fn a_command_that_hangs_crashes_or_cheats_forfeits_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let ready = r#"echo '{"type": "info"}'; echo '{"type": "ready"}'"#;
    let suggest = |piece, y, spin| {
        let location = json!({ "type": piece, "orientation": "north", "x": 4, "y": y });
        let reply =
            json!({ "type": "suggestion", "moves": [{ "location": location, "spin": spin }] });
        format!("{ready}; echo '{reply}'; while read -r line; do :; done")
    };
    for (script, cause) in [
        (format!("{ready}; exec sleep 60"), "it ran out of time for its `suggestion`"),
        (format!("{ready}; sleep 2; {}", suggest("T", 0, "none")), "it ran out of time"),
        (format!("{ready}; exit 7"), "it ended before its `suggestion`: exit status: 7"),
        ("echo hello; exec sleep 60".into(), "it sent \"hello\", which is no message"),
        (r#"echo '{"type": "error", "reason": "unsupported_rules"}'"#.into(), "it refused to play"),
        (
            format!(
                r#"{ready}; echo '{{"type": "suggestion", "moves": []}}'; {}"#,
                suggest("T", 5, "none")
            ),
            "T would fall further",
        ),
        (suggest("T", 5, "none"), "its move was illegal: T would fall further"),
        (suggest("T", 0, "full"), "T cannot reach those cells by a full spin"),
        (suggest("I", 0, "none"), "I is neither in hand nor brought by hold"),
    ] {
        let path = folder.path().join("bot.sh");
        fs::write(&path, script).unwrap();
        let report = json_of(run(
            &format!("match blocks 'sh {}' auto --matches 1 --json", path.display()),
            b"",
        ));
        let forfeit = report["sides"][0]["forfeits"][0]["cause"].as_str().unwrap();
        assert!(forfeit.contains(cause) && report["sides"][1]["wins"] == 1, "{report}");
    }
}

#[test]
fn a_match_that_cannot_be_played_is_refused() {
    let own = env!("CARGO_BIN_EXE_tilewright");
    for (arguments, words) in [
        ("auto feature".to_owned(), "nor can it be run as a command"),
        ("auto dt10 --rules modern".to_owned(), "needs rules with an `attack`"),
        (format!("auto '{own} tbp' --depth 1"), "only a time"),
        (format!(r#"auto '{own} tbp' --rules '{{"preset": "versus", "width": 8}}'"#), "10 wide"),
    ] {
        let output = run(&format!("match blocks {arguments}"), b"");
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(words), "{output:?}");
    }
}
